// What is wrong with a schedule.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "sim/schedule/address.h"

namespace collsim {

/// One round of one step of a program.
struct Moment {
  std::int32_t repeat = 0;  ///< The first step of the repeat, so that moments compare in the order written.
  std::int32_t round = 0;
  std::int32_t step = 0;

  friend bool operator==(const Moment&, const Moment&) = default;
  friend bool operator<(const Moment& a, const Moment& b) {
    return std::tie(a.repeat, a.round, a.step) < std::tie(b.repeat, b.round, b.step);
  }
};

struct Flaw {
  enum class Kind : std::uint8_t {
    malformed,  ///< A peer or slot that does not exist, or senders and receivers that disagree.
    unready_read,
    lost_contribution,
    doubled_contribution,
    wrong_data,
    race,
    deadlock,
    wrong_rank_count,
  };

  Kind kind = Kind::malformed;
  int member = 0;
  std::optional<Moment> moment;  ///< None if the slot that ends up wrong was never written.
  std::string cause;
  std::optional<Address> slot;
  std::optional<std::int32_t> transfer;  ///< In a listing, the one that goes wrong.
};

/// Such as "member 3, step 1, round 4: output slot 2 gets member 5's contribution twice".
std::string describe(const Flaw& flaw);

}  // namespace collsim
