#include "sim/workload/pipeline.h"

#include <algorithm>

namespace collsim {

std::vector<Visit> visits_of_stage(const ParallelLayout& layout, int micro_batches, int stage) {
  // Micro-batches go through each chunk in rounds of pp, or of a few more where pp does not divide them.
  const int rounds = std::max(micro_batches / layout.pp, 1);
  std::vector<Visit> forward;
  std::vector<Visit> backward;
  for (int round = 0, first = 0; round < rounds; ++round) {
    const int end = first + (micro_batches - first) / (rounds - round);
    for (int turn = 0; turn < layout.virtual_stages; ++turn) {
      for (int micro_batch = first; micro_batch < end; ++micro_batch) {
        forward.push_back({turn * layout.pp + stage, micro_batch, false});
        backward.push_back({(layout.virtual_stages - 1 - turn) * layout.pp + stage, micro_batch, true});
      }
    }
    first = end;
  }

  const int later_stages = layout.pp - 1 - stage;
  const int largest_round = (micro_batches + rounds - 1) / rounds;
  const int warm_up =
      layout.virtual_stages == 1 ? later_stages : 2 * later_stages + (layout.virtual_stages - 1) * largest_round;
  const auto count = static_cast<int>(forward.size());
  std::vector<Visit> visits;
  visits.reserve(2 * forward.size());
  for (int next = 0; next < count + warm_up; ++next) {
    if (next < count) visits.push_back(forward[next]);
    if (next >= warm_up) visits.push_back(backward[next - warm_up]);
  }
  return visits;
}

}  // namespace collsim
