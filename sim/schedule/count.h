// For code that builds a program or a listing, whose indexes have 32 bits.
#pragma once

#include <cstdint>
#include <vector>

namespace collsim {

/// Also the index of the next item to be added.
template <typename Item>
std::int32_t count(const std::vector<Item>& items) {
  return static_cast<std::int32_t>(items.size());
}

}  // namespace collsim
