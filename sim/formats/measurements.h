// A folder of measured curves: runs.csv has a row for each, and points.csv their sizes and times.
#pragma once

#include <string>
#include <vector>

#include "sim/core/units.h"
#include "sim/schedule/collective.h"
#include "sim/topology/load.h"

namespace collsim {

struct MeasuredRun {
  std::string name;
  std::string source;   ///< The site or author.
  std::string machine;  ///< A scenario.
  std::vector<Setting> settings;
  Collective collective = Collective::all_reduce;
  std::string library;
  std::string version;  ///< These two are empty if they are not known.
  std::string launch;
  std::vector<std::string> environment;
  std::vector<Bytes> sizes;
  std::vector<Duration> times;
  Location where;
};

/// Leaves out runs that have no points, whose `quality` is not `good`, or whose `machine` is `other`.
std::vector<MeasuredRun> load_measurements(const std::string& folder);

}  // namespace collsim
