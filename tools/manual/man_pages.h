// Man pages, in the macros of man(7).
#pragma once

#include <span>
#include <string>

#include "tools/command.h"

namespace collsim::manual {

struct Release {
  std::string version;
  std::string date;
};

/// collsim(1)
std::string overview_page(std::span<const Command> commands, const Release& release);
/// collsim-run(1) and the like.
std::string command_page(const Command& command, const Release& release);

}  // namespace collsim::manual
