#include "sim/algorithms/job.h"

#include <algorithm>
#include <unordered_map>

#include "sim/schedule/builder.h"

namespace collsim {

std::vector<Rank> Job::from_root() const {
  std::vector<Rank> ranks(group.size());
  std::rotate_copy(group.begin(), group.begin() + root, group.end(), ranks.begin());
  return ranks;
}

SizeMatrix Job::matrix_in_order_of(std::span<const Rank> ranks) const {
  std::unordered_map<Rank, int> positions;
  for (int position = 0; position < size(); ++position) positions[group[position]] = position;
  SizeMatrix reordered{size()};
  for (const Rank from : ranks) {
    const int row = positions[from];
    for (const Rank to : ranks) reordered.sizes.push_back(matrix->at(row, positions[to]));
  }
  return reordered;
}

Plan on_channels(const Pattern& pattern, std::vector<Channel> channels) {
  const auto program = std::make_shared<const Program>(build(pattern));
  Plan plan;
  for (Channel& channel : channels) {
    plan.per_byte.parts.push_back({program, std::move(channel), 1_B / static_cast<double>(channels.size())});
  }
  return plan;
}

Plan on_ranks(const Job& job, const Pattern& pattern, const std::vector<Rank>& ranks) {
  return on_channels(pattern, std::vector(job.channels, Channel{ranks}));
}

Plan side_by_side(const std::vector<Plan>& plans) {
  Plan all;
  for (const Plan& plan : plans)
    all.per_byte.parts.insert(all.per_byte.parts.end(), plan.per_byte.parts.begin(), plan.per_byte.parts.end());
  for (Part& part : all.per_byte.parts) part.size = part.size / static_cast<double>(plans.size());
  return all;
}

Plan in_chunks(Plan plan, int stages) {
  plan.stages = std::max(stages, 1);
  return plan;
}

}  // namespace collsim
