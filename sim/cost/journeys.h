// Lists the transfers of a schedule, as a pricer wants them.
#pragma once

#include <utility>

#include "sim/cost/pricer.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Calls `visit(journey, slots)` for each transfer of some size that a member makes in one round of a send. A multicast
/// or a sum in the switches is one transfer, of its root.
template <typename Visit>
void for_each_journey(const Schedule& schedule, std::int32_t part, std::int32_t send, int member, int round,
                      const Visit& visit) {
  const Program::Send& operation = schedule.parts[part].program->sends[send];
  for_each_peer(operation.in_switches ? operation.branches() : operation.to, member, round, [&](Bindings bindings) {
    if (operation.in_switches && bindings.branch > 0) return;
    const auto receiver = static_cast<std::int32_t>(operation.in_switches ? member : bindings.peer);
    if (operation.is_switch_sum()) std::swap(bindings.self, bindings.peer);
    const std::int64_t slots = operation.size.evaluate(bindings);
    if (slots > 0) visit(Journey{part, send, member, receiver, static_cast<std::int32_t>(bindings.branch)}, slots);
  });
}

/// Calls `visit(journey, size)` for the transfers of one chunk of a part. Where a step is the same in every round, its
/// first round stands for all, with the bytes of all.
template <typename Visit>
void for_each_distinct_journey(const Schedule& schedule, std::int32_t part, const Visit& visit) {
  const Program& program = *schedule.parts[part].program;
  const Bytes slot_size = schedule.parts[part].slot_size();
  const auto visit_step = [&](const Program::Step& step, int member) {
    const int equal_rounds = program.is_steady(step) ? step.rounds : 1;
    const auto visit_journey = [&](const Journey& journey, std::int64_t slots) {
      visit(journey, slot_size * static_cast<double>(slots * equal_rounds));
    };
    for (int round = 0; round < step.rounds; round += equal_rounds) {
      for (std::int32_t send = step.sends.first; send < step.sends.end; ++send)
        for_each_journey(schedule, part, send, member, round, visit_journey);
    }
  };
  for (const Program::Lane& lane : program.lanes) {
    for (const Program::Step& step : lane.steps.of(program.steps)) {
      for (int member = lane.members.first; member < lane.members.end; ++member) visit_step(step, member);
    }
  }
}

/// Calls `visit(leg)` for each leg in turn.
template <typename Visit>
void for_each_leg(Pricer& pricer, const Journey& journey, const Visit& visit) {
  for (const Leg* leg = pricer.leg(journey, at_start); leg != nullptr;) {
    visit(*leg);
    leg = leg->next == at_end ? nullptr : pricer.leg(journey, leg->next);
  }
}

/// Means over a few transfers of each send of the first part.
struct TypicalTransfer {
  double legs = 1;
  double hops = 1;  ///< The legs that are not reductions.
  double uses = 0;  ///< Of all its legs.
};

TypicalTransfer typical_transfer(const Schedule& schedule, Pricer& pricer);

}  // namespace collsim
