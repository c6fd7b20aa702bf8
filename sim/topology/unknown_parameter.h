// A setting whose key the topology does not have.
#pragma once

#include "sim/core/error.h"

namespace collsim {

/// No other value would mend it, and a command may have keys of its own to offer.
class UnknownParameter : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace collsim
