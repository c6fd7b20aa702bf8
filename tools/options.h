// The groups of options that commands share, each with the function that reads it.
#pragma once

#include <vector>

#include "sim/analysis/request.h"
#include "sim/report/format.h"
#include "sim/topology/load.h"
#include "tools/command.h"

namespace collsim {

OptionGroup topology_options();
std::vector<Setting> read_settings(const Arguments& arguments);
/// `--cut`, `--degrade`, `--late` and `--slow`.
void apply_faults(const Arguments& arguments, Topology& topology);
/// Loads the first operand, with its settings and faults.
Topology read_topology(const Arguments& arguments);

inline constexpr Option library_option{"library", "NAME",
                                       "whose choices and costs apply (default: the topology's); ideal has none"};
std::optional<LibraryName> read_library_name(const Arguments& arguments);

OptionGroup simulation_options();
SimulationOptions read_simulation_options(const Arguments& arguments);

inline constexpr Option format_option{"format", "FORMAT", "table (default), json or csv"};
inline constexpr Option output_option{"output", "FILE",
                                      "write there; with no --format, its extension gives the format"};

/// A command with more formats brings its own `format`, of the same name.
OptionGroup output_options(const Option& format = format_option);
Format read_format(const Arguments& arguments);

}  // namespace collsim
