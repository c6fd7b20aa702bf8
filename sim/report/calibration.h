// The answer of `calibrate`, and the topology file that it writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/calibrate/calibrate.h"
#include "sim/report/format.h"

namespace collsim {

std::string report_calibration(const checking::Calibration& calibration, Format format);

/// How the user named the machine.
struct Origin {
  std::string topology;  ///< A scenario, or a path from the folder of the new file.
  std::vector<Setting> settings;
  std::vector<std::string> cuts;
  std::vector<std::string> degradations;
};

/// A file for `path` that extends the origin. Where that would not load as `topology`, which is the origin with the new
/// constants, there is none.
std::optional<std::string> extending_file(const checking::Calibration& calibration, const Origin& origin,
                                          const Topology& topology, const std::string& path);

/// The explicit form, of the machine that the largest run had.
std::string explicit_file(const checking::Calibration& calibration);

}  // namespace collsim
