#include "sim/algorithms/registry.h"

#include <algorithm>
#include <array>

#include "sim/algorithms/double_binary_tree.h"
#include "sim/algorithms/patterns/direct.h"
#include "sim/algorithms/patterns/halving_doubling.h"
#include "sim/algorithms/patterns/ring.h"
#include "sim/algorithms/planning/rings.h"

namespace collsim {
namespace {

template <Pattern (&MakePattern)(int)>
Plan ordered(const Job& job) {
  return in_order(job, MakePattern(job.size()));
}

template <Pattern (&MakePattern)(int)>
Plan on_rings(const Job& job) {
  return on_channels(MakePattern(job.size()), plan_rings(job.network, job.group, job.channels));
}

using enum Collective;

constexpr auto registry = std::to_array<Algorithm>({
    {all_reduce, "ring", "reduce-scatter and all-gather round a ring found in the graph", on_rings<ring_all_reduce>},
    {all_reduce, "double-binary-tree", "two pipelined trees, each on half the data", double_binary_tree_all_reduce},
    {all_reduce, "rabenseifner", "recursive halving, then recursive doubling", ordered<rabenseifner_all_reduce>},
    {all_reduce, "direct", "reduce-scatter and all-gather, each to all peers at once", ordered<direct_all_reduce>},
    {all_to_all, "direct", "every block at once", ordered<direct_all_to_all>},
});

}  // namespace

std::span<const Algorithm> algorithms() { return registry; }

std::vector<Algorithm> algorithms_for(Collective collective) {
  std::vector<Algorithm> found;
  std::ranges::copy_if(registry, std::back_inserter(found),
                       [&](const Algorithm& algorithm) { return algorithm.collective == collective; });
  return found;
}

}  // namespace collsim
