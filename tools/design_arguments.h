// The command line of one design of a sweep.
#pragma once

#include <string>
#include <vector>

#include "sim/analysis/sweep/designs.h"
#include "sim/analysis/sweep/inputs.h"
#include "tools/command.h"

namespace collsim {

/// A varied value takes the place of an operand or an option if its key names one, and is otherwise a `--set`.
Arguments arguments_for(const Design& design, const Command& command, Arguments common);

/// Words that parse back to the same arguments, from the command's name on.
std::vector<std::string> words_of(const Command& command, const Arguments& arguments);

/// The program, the words of the command line, and every file that they lead to.
Inputs inputs_of(const Command& command, const Arguments& common, const Designs& designs);

}  // namespace collsim
