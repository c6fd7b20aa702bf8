// How long does this collective, or this traffic, take?
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/random.h"
#include "sim/core/units.h"
#include "sim/schedule/collective.h"
#include "sim/schedule/traffic.h"
#include "sim/topology/topology.h"

namespace collsim {

struct SimulationOptions {
  Seed seed = 0;
  bool exact = false;  ///< Simulate every transfer, with no shortcut.
};

struct RunRequest {
  Collective collective = Collective::all_reduce;
  std::string algorithm = "auto";  ///< `auto` is the fastest at each size.
  std::vector<Bytes> sizes;
  int channels = 1;
  SimulationOptions options;
};

struct Result {
  std::string collective;  ///< "traffic" for a replay.
  std::string algorithm;
  int ranks = 0;  ///< How many took part.
  int channels = 1;
  Bytes size;  ///< For a replay, the sum over its flows.
  Duration time;
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  std::int64_t transfers = 0;
};

/// One result for each size, in the order asked for.
std::vector<Result> run(const Topology& topology, const RunRequest& request);

/// `traffic` must name ranks that are not cut, and must not wait in a circle.
Result replay(const Topology& topology, const Traffic& traffic, const SimulationOptions& options);

}  // namespace collsim
