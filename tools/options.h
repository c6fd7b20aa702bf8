// The groups of options that commands share, each with the function that reads it.
#pragma once

#include <span>
#include <string_view>

#include "sim/analysis/request.h"
#include "sim/report/format.h"
#include "sim/topology/topology.h"
#include "tools/command.h"

namespace collsim {

OptionGroup topology_options();
/// Loads the first operand, with its settings and faults.
Topology read_topology(const Arguments& arguments);

struct Choice {
  std::string_view name;
};

/// For an option that has no effect on the result.
void check_choice(const Arguments& arguments, const Option& option, std::span<const Choice> choices);

OptionGroup simulation_options();
SimulationOptions read_simulation_options(const Arguments& arguments);

inline constexpr Option format_option{"format", "FORMAT", "table (default), json or csv"};
inline constexpr Option output_option{"output", "FILE", "write there in place of standard output"};

/// A command with more formats brings its own `format`, of the same name.
OptionGroup output_options(const Option& format = format_option);
Format read_format(const Arguments& arguments);

}  // namespace collsim
