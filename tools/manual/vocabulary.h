// What a shell can offer for an operand, or for an option's value.
#pragma once

#include <string_view>
#include <vector>

#include "tools/command.h"

namespace collsim::manual {

struct Choices {
  std::vector<std::string_view> names;  ///< None needs quoting in a shell.
  bool takes_paths = false;
};

Choices choices_for_operand(std::string_view operand);
Choices choices_for(const Option& option);

}  // namespace collsim::manual
