// The members' buffers, and whether the lanes' uses of them are ordered.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/schedule/verifier/buffers.h"

namespace collsim {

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
  explicit Memory(const Goal& goal) : buffers_{goal}, cells_(goal.members()) {}

  Sum read(const Address& address, const Access& access);
  void write(const Address& address, Sum contents, Action action, const Access& access);
  void check_outputs();

 private:
  struct Visit {
    std::int32_t runner = 0;
    std::int32_t tick = 0;
    Moment moment;
  };

  struct Cell {
    std::optional<Visit> write;
    Action last_action = Action::copy;
    std::vector<Visit> reads;  ///< Since that write, the latest of each runner.
  };

  void check_order(const Visit& earlier, const Address& address, const Access& access) const;

  Buffers buffers_;
  PerSlot<Cell> cells_;
  // Reading before an earlier step's data is there can be meant, but if the result is wrong it is the likely cause.
  std::optional<Flaw> first_early_read_;
};

}  // namespace collsim
