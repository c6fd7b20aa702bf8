// Where the time goes, along the critical path.
#pragma once

#include <cstdint>

#include "sim/core/units.h"

namespace collsim {

struct TimeSplit {
  std::int64_t steps = 0;  ///< Sends, one after another.
  Duration alpha;          ///< Each send's α, and the latencies of its links.
  Duration beta;           ///< What each send's step would need to drain, alone on the network.
  Duration gamma;          ///< Reductions, and what a library's copying adds to β.
  Duration waiting;        ///< The rest: what other ranks and lanes cost on shared links.

  Duration total() const { return alpha + beta + gamma + waiting; }
};

/// T = s·α + N·β/P + N·γ.
struct Formula {
  std::int64_t steps = 0;  ///< s
  Duration alpha;          ///< The mean over the steps.
  Bytes size;              ///< N
  Duration beta;           ///< For each byte, on the link that limits the run.
  double parallelism = 1;  ///< P: how many such links would move N bytes in the time spent on β and waiting.
  Duration gamma;          ///< For each byte of N.

  Duration latency_term() const { return alpha * static_cast<double>(steps); }
  Duration wire_term() const { return beta * size.value() / parallelism; }
  Duration reduction_term() const { return gamma * size.value(); }
};

/// Its terms add up to `split.total()`.
Formula formula_of(const TimeSplit& split, Bytes size, Bandwidth link_rate);

}  // namespace collsim
