#include "sim/algorithms/all_to_all_algorithms.h"

#include "sim/algorithms/patterns/all_to_all.h"
#include "sim/algorithms/planning/layout.h"

namespace collsim {
namespace {

/// With a matrix, a slot stands for one of its bytes, and the collective's size for its largest row.
Plan placed(const Job& job, const Pattern& pattern, const std::vector<Rank>& ranks) {
  Plan plan = on_ranks(job, pattern, ranks);
  if (job.matrix != nullptr) plan.per_byte = plan.per_byte.scaled(pattern.slots / job.matrix->largest_row().value(), 1);
  return plan;
}

}  // namespace

Plan on_ranks_with_sizes(const Job& job, const std::vector<Rank>& ranks,
                         const std::function<Pattern(const SizeMatrix*)>& pattern_for) {
  const SizeMatrix sizes = job.matrix != nullptr ? job.matrix_in_order_of(ranks) : SizeMatrix{};
  return placed(job, pattern_for(job.matrix != nullptr ? &sizes : nullptr), ranks);
}

Plan direct_all_to_all(const Job& job) {
  return placed(job, direct_all_to_all(job.size(), job.matrix), job.from_root());
}

Plan pairwise_all_to_all(const Job& job) {
  return placed(job, pairwise_all_to_all(job.size(), job.matrix), job.from_root());
}

Plan bruck_all_to_all(const Job& job) {
  if (job.matrix != nullptr) throw DoesNotApply{"it needs blocks of one size"};
  return placed(job, bruck_all_to_all(job.size()), job.from_root());
}

Plan two_level_all_to_all(const Job& job) {
  const Layout layout = even_layout(clusters_of(job));
  return on_ranks_with_sizes(job, layout.ranks, [&](const SizeMatrix* sizes) {
    return two_level_all_to_all(layout.nodes, layout.node_size, sizes);
  });
}

}  // namespace collsim
