// The operands and options that `check` and `calibrate` share.
#pragma once

#include <vector>

#include "sim/analysis/check/trial.h"
#include "tools/options.h"

namespace collsim {

/// For what a log does not say. A command may bring its own `output`, of the same name.
std::vector<OptionGroup> site_options(const Option& output = output_option);

/// The arguments must outlive it.
checking::Site read_site(const Arguments& arguments);

/// Of every operand after the topology.
std::vector<LoggedRun> read_logs(const Arguments& arguments);

}  // namespace collsim
