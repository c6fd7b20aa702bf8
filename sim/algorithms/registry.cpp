#include "sim/algorithms/registry.h"

#include <algorithm>
#include <array>

#include "sim/algorithms/all_to_all_algorithms.h"
#include "sim/algorithms/double_binary_tree.h"
#include "sim/algorithms/hierarchical.h"
#include "sim/algorithms/patterns/binomial.h"
#include "sim/algorithms/patterns/bruck.h"
#include "sim/algorithms/patterns/direct.h"
#include "sim/algorithms/patterns/halving_doubling.h"
#include "sim/algorithms/patterns/ring.h"
#include "sim/algorithms/ring_algorithms.h"
#include "sim/algorithms/switch_algorithms.h"
#include "sim/algorithms/torus_algorithms.h"
#include "sim/schedule/compose.h"

namespace collsim {
namespace {

using MakePattern = Pattern (&)(int members);

template <MakePattern make>
Plan in_order(const Job& job) {
  return on_ranks(job, make(job.size()), job.from_root());
}

template <MakePattern make>
Plan backwards_adding(const Job& job) {
  return on_ranks(job, reversed(make(job.size()), Action::reduce), job.from_root());
}

template <MakePattern make>
Plan backwards(const Job& job) {
  return on_ranks(job, reversed(make(job.size()), Action::copy), job.from_root());
}

template <MakePattern make>
Plan round_rings(const Job& job) {
  return on_rings(job, make(job.size()));
}

using enum Collective;

// Of algorithms that tie, the first wins, so the plainer ones come first.
constexpr auto registry = std::to_array<Algorithm>({
    {all_reduce, "ring", "reduce-scatter and all-gather round a ring", round_rings<ring_all_reduce>},
    {all_reduce, "double-binary-tree", "two pipelined trees, each on half the data", double_binary_tree_all_reduce},
    {all_reduce, "rabenseifner", "recursive halving, then recursive doubling", in_order<rabenseifner_all_reduce>},
    {all_reduce, "recursive-doubling", "partners swap whole buffers", in_order<recursive_doubling_all_reduce>},
    {all_reduce, "direct", "reduce-scatter and all-gather, to all at once", in_order<direct_all_reduce>},
    {all_reduce, "one-shot", "the whole buffer to all at once", in_order<one_shot_all_reduce>},
    {all_reduce, "multi-ring", "a ring for each NIC, or each link of a mesh", multi_ring_all_reduce},
    {all_reduce, "hierarchical", "inside each node, and along each rail", hierarchical_all_reduce},
    {all_reduce, "torus", "rings along each dimension in turn", torus_all_reduce},
    {all_reduce, "swing", "halving and doubling, left and right by turns", swing_all_reduce},
    {all_reduce, "nvls", "NVSwitches sum and multicast", nvls_all_reduce},
    {all_reduce, "nvls-tree", "nvls inside nodes, and trees between them", nvls_tree_all_reduce},
    {all_reduce, "collnet", "network switches sum along each rail", collnet_all_reduce},

    {all_gather, "ring", "each block goes round a ring", round_rings<ring_all_gather>},
    {all_gather, "direct", "to all at once", in_order<direct_all_gather>},
    {all_gather, "bruck", "1, 2, 4, ... places round a ring", in_order<bruck_all_gather>},
    {all_gather, "recursive-doubling", "partners swap all that they have", in_order<recursive_doubling_all_gather>},
    {all_gather, "pat", "a binomial tree for each block, farthest first", in_order<pat_all_gather>},
    {all_gather, "hierarchical", "along each rail, then inside each node", hierarchical_all_gather},

    {reduce_scatter, "ring", "each sum grows round a ring", round_rings<ring_reduce_scatter>},
    {reduce_scatter, "direct", "to all at once", in_order<direct_reduce_scatter>},
    {reduce_scatter, "bruck", "..., 4, 2, 1 places round a ring", backwards_adding<bruck_all_gather>},
    {reduce_scatter, "recursive-halving", "partners swap halves", backwards_adding<recursive_doubling_all_gather>},
    {reduce_scatter, "pat", "a binomial tree for each block, nearest first", backwards_adding<pat_all_gather>},
    {reduce_scatter, "hierarchical", "inside each node, then along each rail", hierarchical_reduce_scatter},

    {broadcast, "chain", "a pipeline through every rank", chain_broadcast},
    {broadcast, "binomial-tree", "those that have the data double", in_order<binomial_broadcast>},
    {broadcast, "double-binary-tree", "two pipelined trees, each on half the data", double_binary_tree_broadcast},
    {broadcast, "scatter-all-gather", "a binomial scatter, then a ring", round_rings<scatter_all_gather_broadcast>},
    {broadcast, "mesh", "scatter and all-gather, to all at once", in_order<mesh_broadcast>},

    {reduce, "chain", "a pipeline through every rank", chain_reduce},
    {reduce, "binomial-tree", "those that have a sum halve", backwards_adding<binomial_broadcast>},
    {reduce, "double-binary-tree", "two pipelined trees, each on half the data", double_binary_tree_reduce},
    {reduce, "reduce-scatter-gather", "a ring, then a binomial gather", round_rings<reduce_scatter_gather_reduce>},
    {reduce, "mesh", "reduce-scatter and gather, to all at once", in_order<mesh_reduce>},

    {all_to_all, "direct", "to all at once", direct_all_to_all},
    {all_to_all, "pairwise", "to one peer at a time", pairwise_all_to_all},
    {all_to_all, "bruck", "blocks share hops of 1, 2, 4, ... places", bruck_all_to_all},
    {all_to_all, "two-level", "onto the receiver's rail first, like NCCL's PXN", two_level_all_to_all},

    {gather, "direct", "from all at once", backwards<direct_scatter>},
    {gather, "binomial-tree", "subtrees merge on the way up", backwards<binomial_scatter>},
    {scatter, "direct", "to all at once", in_order<direct_scatter>},
    {scatter, "binomial-tree", "subtrees split on the way down", in_order<binomial_scatter>},

    {send_recv, "direct", "each rank to the next", in_order<send_to_next>},

    {barrier, "dissemination", "signals 1, 2, 4, ... places round a ring", in_order<dissemination_barrier>},
    {barrier, "direct", "a signal to all at once", in_order<one_shot_all_reduce>},
});

}  // namespace

std::span<const Algorithm> algorithms() { return registry; }

std::vector<Algorithm> algorithms_for(Collective collective) {
  std::vector<Algorithm> found;
  std::ranges::copy_if(registry, std::back_inserter(found),
                       [&](const Algorithm& algorithm) { return algorithm.collective == collective; });
  return found;
}

Algorithm algorithm_named(Collective collective, std::string_view name, const Location& where) {
  const std::vector<Algorithm> choices = algorithms_for(collective);
  return row_named(choices, name, std::string{name_of(collective_names, collective)} + " algorithm", where);
}

}  // namespace collsim
