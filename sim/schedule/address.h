// One slot of one member.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/core/names.h"
#include "sim/schedule/payload.h"

namespace collsim {

struct Address {
  int member = 0;
  Buffer buffer = Buffer::output;
  std::int64_t slot = 0;
};

inline constexpr auto buffer_names =
    std::to_array<Named<Buffer>>({{"input", Buffer::input}, {"output", Buffer::output}, {"scratch", Buffer::scratch}});

/// Something to note for each slot of each member, in a table that grows as it is used.
template <typename Note>
class PerSlot {
 public:
  explicit PerSlot(int members) : notes_(members) {}

  Note& operator[](const Address& address) {
    std::vector<Note>& buffer = notes_[address.member][static_cast<int>(address.buffer)];
    if (address.slot >= std::ssize(buffer)) buffer.resize(address.slot + 1);
    return buffer[address.slot];
  }

 private:
  std::vector<std::array<std::vector<Note>, 3>> notes_;
};

}  // namespace collsim
