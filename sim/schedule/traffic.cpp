#include "sim/schedule/traffic.h"

#include "sim/schedule/count.h"

namespace collsim {

Schedule schedule_of(const Traffic& traffic, const std::vector<Rank>& ranks) {
  std::vector<int> member_of(ranks.back() + 1);
  for (int member = 0; member < std::ssize(ranks); ++member) member_of[ranks[member]] = member;

  Program program{.members = static_cast<int>(ranks.size())};
  program.lanes.reserve(traffic.size());
  program.steps.reserve(traffic.size());
  program.sends.reserve(traffic.size());
  for (const TrafficFlow& flow : traffic) {
    const std::int32_t index = count(program.lanes);
    const std::int32_t first_wait = count(program.waits);
    for (const std::int32_t earlier : flow.after) program.waits.push_back({.send = earlier});
    const int from = member_of[flow.from];
    const int to = member_of[flow.to];
    const IndexRange just_this{index, index + 1};
    program.lanes.push_back({.members = {from, from + 1}, .steps = just_this});
    program.steps.push_back({.waits = {first_wait, count(program.waits)}, .sends = just_this, .repeat = just_this});
    program.sends.push_back({.to = {.member = to},
                             .from = {.member = from},
                             .receivers = {to, to + 1},
                             .size = static_cast<std::int64_t>(flow.size.value()),
                             .step = index});
  }

  // The buffer is one slot of one byte, so a send's size in slots is its size in bytes.
  return {{Part{std::make_shared<const Program>(std::move(program)), {ranks}, 1_B}}};
}

}  // namespace collsim
