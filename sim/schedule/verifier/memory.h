// The members' buffers, holding symbols in place of numbers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <boost/dynamic_bitset.hpp>

#include "sim/schedule/payload.h"
#include "sim/schedule/verifier/flaw.h"
#include "sim/schedule/verifier/goal.h"

namespace collsim {

/// The sum of one input slot over a set of members. Sums of different slots are never right, so they can't be held.
struct Sum {
  std::int64_t slot = 0;
  boost::dynamic_bitset<> members;
};
using Contents = std::shared_ptr<const Sum>;

struct Address {
  int member = 0;
  Buffer buffer = Buffer::output;
  std::int64_t slot = 0;
};

/// For each running lane, how many of its accesses are known to have happened: a vector clock.
using Knowledge = std::vector<std::int32_t>;

/// Who touches a slot, at what point of the program, and what they know to have happened by then.
struct Access {
  std::int32_t runner = 0;
  Moment moment;
  const Knowledge& knowledge;
};

/// Every method throws the Flaw that it finds.
class Memory {
 public:
  Memory(const Goal& goal, int members, std::int64_t slots);

  Contents read(const Address& address, const Access& access);
  void write(const Address& address, const Contents& contents, Action action, const Access& access);
  void check_outputs() const;

 private:
  struct Visit {
    std::int32_t runner = 0;
    std::int32_t tick = 0;
    Moment moment;
  };

  struct Cell {
    Contents contents;
    std::optional<Visit> write;
    Action last_action = Action::copy;
    std::vector<Visit> reads;  ///< Since that write, the latest of each runner.
  };

  Cell& at(const Address& address, const Moment& moment);
  static void check_order(const Visit& earlier, const Address& address, const Access& access);
  std::optional<Flaw> flaw_in(const Address& address, const Expected& expected) const;

  Goal goal_;
  std::int64_t slots_;
  std::vector<std::array<std::vector<Cell>, 3>> cells_;  // By member, buffer and slot.
  // Reading before an earlier step's data is there can be meant, but if the result is wrong it is the likely cause.
  std::optional<Flaw> first_early_read_;
};

}  // namespace collsim
