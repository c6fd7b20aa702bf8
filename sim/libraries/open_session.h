// Sets up whichever library is named.
#pragma once

#include <memory>

#include "sim/libraries/library.h"

namespace collsim {

/// Null for `ideal`, which chooses nothing and adds no cost.
std::unique_ptr<const Session> open_session(LibraryName library, const Order& order);

}  // namespace collsim
