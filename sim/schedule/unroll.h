// Lists the transfers of a program one by one, as a file needs them.
#pragma once

#include <memory>

#include "sim/schedule/listing.h"

namespace collsim {

/// The listing that the program was built from or, if that was a pattern, one that takes the same time. The pattern
/// must have equal slots.
std::shared_ptr<const Listing> listing_of(const Program& program);

}  // namespace collsim
