#include "sim/cost/journeys.h"

#include <algorithm>

namespace collsim {

TypicalTransfer typical_transfer(const Schedule& schedule, Pricer& pricer) {
  constexpr int samples = 8;  // Of lanes, of members and of peers.
  const auto stride_for = [](std::int64_t count) { return static_cast<int>(count / samples) | 1; };
  const Program& program = *schedule.parts.front().program;
  double transfers = 0;
  double legs = 0;
  double hops = 0;
  double uses = 0;
  const auto sample_member = [&](std::int32_t send, int member) {
    const int stride = stride_for(program.sends[send].to.count.evaluate({.self = member}));
    for_each_journey(schedule, 0, send, member, 0, [&](const Journey& journey, std::int64_t /*slots*/) {
      if (journey.branch % stride != 0) return;
      transfers += stride;
      for_each_leg(pricer, journey, [&](const Leg& leg) {
        legs += stride;
        hops += leg.is_reduction ? 0 : stride;
        uses += static_cast<double>(stride * leg.uses.size());
      });
    });
  };
  for (std::size_t index = 0; index < program.lanes.size(); index += stride_for(std::ssize(program.lanes))) {
    const Program::Lane& lane = program.lanes[index];
    const IndexRange sends{program.steps[lane.steps.first].sends.first, program.steps[lane.steps.end - 1].sends.end};
    for (std::int32_t send = sends.first; send < sends.end; ++send) {
      for (int member = lane.members.first; member < lane.members.end; member += stride_for(lane.members.size()))
        sample_member(send, member);
    }
  }
  return transfers > 0 ? TypicalTransfer{std::max(legs / transfers, 1.0), hops / transfers, uses / transfers}
                       : TypicalTransfer{};
}

}  // namespace collsim
