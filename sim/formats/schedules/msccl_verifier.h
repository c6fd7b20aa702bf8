// Proves that an MSCCL algorithm computes its collective.
#pragma once

#include <optional>
#include <string>

#include "sim/formats/schedules/msccl_order.h"

namespace collsim::msccl {

/// What an algorithm turns out to compute. A file names no root, and an old one no collective.
struct Purpose {
  Collective collective = Collective::all_reduce;
  int root = 0;
};

/// Runs the steps on symbols, in place and out of place as the file claims. Throws a FileFlaw; or an InputError if the
/// buffers don't suit the collective, or there is no telling which is meant.
Purpose verify(const Algorithm& algorithm, const Order& order, const std::string& path);

}  // namespace collsim::msccl
