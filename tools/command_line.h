// Reads a command's words, and says how to write them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/command.h"

namespace collsim {

/// Checks the names of the options and, unless help is asked for, the number of operands. A refusal may point to
/// another of `all` the commands.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words,
                          std::span<const Command> all = {});

std::string help_text(const Command& command);

}  // namespace collsim
