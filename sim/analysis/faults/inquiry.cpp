#include "sim/analysis/faults/inquiry.h"

#include <algorithm>

#include "sim/analysis/faults/effort.h"
#include "sim/core/threads.h"

namespace collsim {

/// In the fabric, routes hang on addresses and not on symmetry, so each failure is routed. That says too little of a
/// race or of adaptive routes, and there each keeps a colour of its own, and will have to be simulated.
void Inquiry::trace(const FailureIndexes& indexes, std::span<Colour> colours) const {
  for (const std::size_t index : indexes) colours[index] = index;
  if (baseline_.is_raced() || baseline_.topology().routing == Routing::adaptive)
    return require_few_simulations(baseline_, indexes.size());
  require_few_traces(baseline_, indexes.size());
  const std::int64_t work = tracing_work(baseline_);
  announce(work * std::ssize(indexes));
  for_each(indexes, work,
           [&](std::size_t index) { colours[index] = baseline_.footprints_after(failures_[index]).value_or(index); });
}

void Inquiry::simulate(FailureIndexes indexes) {
  std::ranges::sort(indexes);
  indexes.erase(std::unique(indexes.begin(), indexes.end()), indexes.end());
  std::erase_if(indexes, [&](std::size_t index) { return knows(index); });
  require_few_simulations(baseline_, indexes.size());
  const std::int64_t work = 2 * baseline_.result().transfers;
  announce(work * std::ssize(indexes));
  for_each(indexes, 0, [&](std::size_t index) {
    announce(-work);  // Its two runs announce their own.
    aftermaths_[index] = baseline_.simulate(failures_[index]);
  });
}

void Inquiry::announce(std::int64_t work) const {
  if (Progress* progress = baseline_.options().progress) progress->announce(work);
}

void Inquiry::for_each(const FailureIndexes& indexes, std::int64_t work,
                       const std::function<void(std::size_t)>& task) const {
  const auto do_one = [&](std::size_t place) {
    // A thread that waits inside one task must not start another, with another copy of the topology.
    in_isolation([&] { task(indexes[place]); });
    if (Progress* progress = baseline_.options().progress) progress->advance(work);
  };
  in_parallel(indexes.size(), do_one);
}

}  // namespace collsim
