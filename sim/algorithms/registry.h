// The built-in algorithms.
#pragma once

#include <span>
#include <string_view>

#include "sim/schedule/collective.h"

namespace collsim {

struct Algorithm {
  Collective collective;
  std::string_view name;
  std::string_view summary;
};

std::span<const Algorithm> algorithms();

}  // namespace collsim
