#include "sim/algorithms/hierarchical.h"

#include <bit>

#include "sim/algorithms/patterns/bruck.h"
#include "sim/algorithms/patterns/direct.h"
#include "sim/algorithms/patterns/halving_doubling.h"
#include "sim/algorithms/patterns/two_level.h"
#include "sim/algorithms/planning/layout.h"
#include "sim/schedule/compose.h"

namespace collsim {
namespace {

constexpr int largest_direct_node = 16;

/// One step uses every link of a mesh, and costs one α. In a large node, that would be too many transfers at once.
Pattern node_all_gather(int size) {
  return size <= largest_direct_node ? direct_all_gather(size) : pat_all_gather(size);
}

/// Both keep their largest transfers between near nodes. Swapping partners stay under one switch longer than PAT's do,
/// but for other counts PAT spares the folding.
Pattern rail_all_reduce(int nodes) {
  if (std::has_single_bit(static_cast<unsigned>(nodes))) return rabenseifner_all_reduce(nodes);
  return there_and_back(pat_all_gather(nodes));
}

Pattern all_gather_for(const Layout& layout) {
  return two_level_all_gather(node_all_gather(layout.node_size), pat_all_gather(layout.nodes));
}

}  // namespace

Plan hierarchical_all_reduce(const Job& job) {
  const Layout layout = layout_with_guests(clusters_of(job));
  return on_ranks(
      job, two_level_all_reduce(node_all_gather(layout.node_size), rail_all_reduce(layout.nodes), layout.guests, then),
      layout.ranks);
}

Plan hierarchical_all_gather(const Job& job) {
  const Layout layout = even_layout(clusters_of(job));
  return on_ranks(job, all_gather_for(layout), layout.ranks);
}

Plan hierarchical_reduce_scatter(const Job& job) {
  const Layout layout = even_layout(clusters_of(job));
  return on_ranks(job, reversed(all_gather_for(layout), Action::reduce), layout.ranks);
}

}  // namespace collsim
