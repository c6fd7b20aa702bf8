// The order in which a stage of a pipeline takes its work: 1F1B, interleaved if it has several chunks (Narayanan et
// al., 2021).
#pragma once

#include <vector>

#include "sim/workload/training.h"

namespace collsim {

/// One pass of one micro-batch through one chunk.
struct Visit {
  int chunk = 0;
  int micro_batch = 0;
  bool is_backward = false;
};

std::vector<Visit> visits_of_stage(const ParallelLayout& layout, int micro_batches, int stage);

/// What a GPU sends on after a visit. Each tensor rank sends its own part, whether or not the sequence is split.
inline Bytes handover_size(const Training& training) {
  return 2_B * training.micro_tokens() * training.model.hidden / training.layout.tp;
}

/// Megatron computes beside its sends only in the interleaved schedule.
inline bool overlaps_sends(const Training& training) {
  return training.overlaps() && training.layout.virtual_stages > 1;
}

}  // namespace collsim
