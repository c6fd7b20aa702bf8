#include "sim/algorithms/double_binary_tree.h"

#include "sim/algorithms/patterns/tree.h"

namespace collsim {
namespace {

/// Both trees hang from the root, so only the others shift.
Plan from_one_root(const Job& job, Pattern (&make_pattern)(const Tree&)) {
  const Tree tree = binary_tree(job.size());
  const Pattern pattern = make_pattern(tree);
  const std::vector<Rank> first = job.from_root();
  std::vector<Rank> second = first;
  if (job.size() > 1) std::rotate(second.begin() + 1, second.begin() + 2, second.end());
  return in_chunks(side_by_side({on_ranks(job, pattern, first), on_ranks(job, pattern, second)}), tree.depth());
}

}  // namespace

Plan double_binary_tree_all_reduce(const Job& job) {
  const Tree tree = binary_tree(job.size());
  const Pattern pattern = tree_all_reduce(tree);
  const std::vector<Rank> ranks = job.from_root();
  return in_chunks(side_by_side({on_ranks(job, pattern, ranks), on_ranks(job, pattern, complementary_order(ranks))}),
                   2 * tree.depth());
}

Plan double_binary_tree_broadcast(const Job& job) { return from_one_root(job, tree_broadcast); }

Plan double_binary_tree_reduce(const Job& job) { return from_one_root(job, tree_reduce); }

}  // namespace collsim
