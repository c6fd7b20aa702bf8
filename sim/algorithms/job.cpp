#include "sim/algorithms/job.h"

#include <algorithm>

#include "sim/schedule/builder.h"

namespace collsim {

std::vector<Rank> Job::from_root() const {
  std::vector<Rank> ranks(group.size());
  std::rotate_copy(group.begin(), group.begin() + root, group.end(), ranks.begin());
  return ranks;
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
