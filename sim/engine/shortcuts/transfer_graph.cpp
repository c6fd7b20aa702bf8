#include "sim/engine/shortcuts/transfer_graph.h"

#include <bit>
#include <map>

#include "sim/core/random.h"
#include "sim/cost/journeys.h"

namespace collsim {
namespace {

constexpr std::int32_t unused = -1;

/// Sums of the same numbers in another order differ in their last bits, so those are rounded off.
Colour colour_of(double number) { return (std::bit_cast<std::uint64_t>(number) + 0x80) >> 8; }

/// All that a member's behaviour depends on, but for its transfers.
Colour shape_of(const Part& part) {
  Colour shape = mix(colour_of(part.slot_size().value()), part.window);
  const auto add = [&](std::initializer_list<std::int64_t> numbers) {
    for (const std::int64_t number : numbers) shape = mix(shape, number);
  };
  const Program& program = *part.program;
  for (const Program::Lane& lane : program.lanes) add({lane.steps.end});
  for (const Program::Step& step : program.steps) add({step.waits.end, step.sends.end, step.repeat.end, step.rounds});
  for (const Program::Wait& wait : program.waits) add({wait.send, wait.rounds, wait.keeps_pace ? 1 : 0});
  for (const Program::Send& send : program.sends) add({send.in_switches ? 1 : 0, send.is_switch_sum() ? 1 : 0});
  return shape;
}

}  // namespace

TransferGraph::TransferGraph(const Schedule& schedule, Pricer& pricer)
    : resource_numbers_(pricer.capacities().size(), unused) {
  std::map<Colour, std::int32_t> kinds;
  for (std::int32_t index = 0; index < std::ssize(schedule.parts); ++index) {
    const Part& part = schedule.parts[index];
    kinds_.push_back(kinds.try_emplace(shape_of(part), index).first->second);
    first_members_.push_back(static_cast<std::int32_t>(member_colours_.size()));
    member_colours_.insert(member_colours_.end(), part.program->members, kinds_.back());
    for (std::int32_t send = 0; send < std::ssize(part.program->sends); ++send) {
      for (int member = 0; member < part.program->members; ++member)
        add_send(schedule, pricer, {index, send, member, member});
    }
  }
  transfers_.push_back(
      {.first_end = static_cast<std::int32_t>(ends_.size()), .first_use = static_cast<std::int32_t>(uses_.size())});
}

void TransferGraph::add_send(const Schedule& schedule, Pricer& pricer, Journey journey) {
  const Program& program = *schedule.parts[journey.part].program;
  const Program::Send& send = program.sends[journey.send];
  for_each_peer(send.branches(), journey.sender, 0, [&](Bindings bindings) {
    const auto end = static_cast<std::int32_t>(bindings.peer);
    if (!send.in_switches) {
      journey.receiver = end;
      journey.branch = static_cast<std::int32_t>(bindings.branch);
    }
    if (send.is_switch_sum()) std::swap(bindings.self, bindings.peer);
    if (!send.in_switches || bindings.branch == 0)
      add_transfer(pricer, journey, send.size.evaluate(bindings), program.steps[send.step].rounds);
    ends_.push_back(member_number(journey.part, end));
  });
}

void TransferGraph::add_transfer(Pricer& pricer, const Journey& journey, std::int64_t slots, int rounds) {
  Transfer& transfer =
      transfers_.emplace_back(Transfer{journey, static_cast<std::int32_t>(ends_.size()),
                                       static_cast<std::int32_t>(uses_.size()), slots, mix(journey.send, slots)});
  if (slots == 0) return;
  std::uint64_t leg_number = 0;
  for_each_leg(pricer, journey, [&](const Leg& leg) {
    transfers_per_chunk_ += leg.holds_lane ? rounds : 0;
    transfer.colour = mix(transfer.colour, 2 * colour_of(leg.latency.value()) + (leg.holds_lane ? 1 : 0));
    ++leg_number;
    for (const auto [resource, weight] : leg.uses) {
      if (resource_numbers_[resource] == unused) {
        resource_numbers_[resource] = static_cast<std::int32_t>(resource_colours_.size());
        resource_colours_.push_back(colour_of(pricer.capacities()[resource].value()));
      }
      uses_.push_back({resource_numbers_[resource], static_cast<std::uint32_t>(mix(colour_of(weight), leg_number))});
    }
  });
}

}  // namespace collsim
