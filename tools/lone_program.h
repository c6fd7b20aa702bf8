// The `main` of a developer's tool that is one command.
#pragma once

#include <string>
#include <vector>

#include "tools/command.h"

namespace collsim {

/// Prints the command's help or its answer, and gives the exit status.
int run_lone_program(const Command& command, const std::vector<std::string>& words);

}  // namespace collsim
