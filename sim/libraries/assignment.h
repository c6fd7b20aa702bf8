// One `--env NAME=VALUE`, as job scripts write it.
#pragma once

#include <optional>
#include <string>

#include "sim/core/error.h"

namespace collsim {

struct Assignment {
  std::string name;  ///< In capitals.
  std::string value;
  Location where;
};

/// None if there is no `=`.
std::optional<Assignment> split_assignment(const std::string& text);
/// Refuses that case. `example` shows one of the library's own.
Assignment parse_assignment(const std::string& text, const std::string& example);

/// Without the blanks and quotes round it.
std::string unpadded(const std::string& text);

}  // namespace collsim
