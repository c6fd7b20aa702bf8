// The scripts by which shells complete commands, options and their values.
#pragma once

#include <span>
#include <string>

#include "tools/command.h"

namespace collsim::manual {

std::string bash_completion(std::span<const Command> commands);
std::string zsh_completion(std::span<const Command> commands);
std::string fish_completion(std::span<const Command> commands);

}  // namespace collsim::manual
