// What a transfer carries, and to whom.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/schedule/expression.h"

namespace collsim {

/// Each member has these, each cut into equal slots. `output` starts out as a copy of `input`, so that algorithms can
/// work in place; `scratch` starts out empty.
enum class Buffer : std::uint8_t { input, output, scratch };

/// What the receiver does with the data.
enum class Action : std::uint8_t { copy, reduce };

/// Where each slot of a transfer lies. The index may use `self` (the sender), `peer` (the receiver), `round` and
/// `item`.
struct Place {
  Buffer buffer = Buffer::output;
  Expr index;
};

/// The slots of one transfer: `item` runs from 0 to below `count`.
struct Payload {
  Expr count = 1;
  Place source;
  Place target;
  std::optional<Expr> size;  ///< In slots' worth, if that is not `count` because the slots are unequal.
};

/// The members at the other end: `branch` runs from 0 to below `count`. Both may use `self` and `round`.
struct Peers {
  Expr count = 1;
  Expr member;
};

}  // namespace collsim
