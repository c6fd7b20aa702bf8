// One of an answer's results, as it is asked for again to be recorded.
#pragma once

#include <string>

#include "sim/core/units.h"

namespace collsim {

struct Take {
  std::string algorithm;
  Bytes size;

  bool operator==(const Take&) const = default;
};

}  // namespace collsim
