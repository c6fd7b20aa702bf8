// What `tune` found.
#pragma once

#include <optional>
#include <string>

#include "sim/analysis/tune/tune.h"
#include "sim/report/format.h"

namespace collsim {

/// `path` is where the plugin's rules are written, if they are.
std::string report_tuning(const Topology& topology, const Tuning& tuning, const std::optional<std::string>& path,
                          Format format);

}  // namespace collsim
