#include "sim/engine/shortcuts/transfer_graph.h"

#include <map>

#include "sim/core/random.h"
#include "sim/cost/journeys.h"

namespace collsim {
namespace {

constexpr std::int32_t unused = -1;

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

TransferGraph::TransferGraph(const Schedule& schedule, Pricer& pricer, std::size_t likely_transfers,
                             std::size_t likely_uses)
    : resource_numbers_(pricer.capacities().size(), unused) {
  transfers_.reserve(likely_transfers + 1);
  uses_.reserve(likely_uses);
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
  Transfer& transfer = transfers_.emplace_back(
      Transfer{journey, static_cast<std::int32_t>(ends_.size()), static_cast<std::int32_t>(uses_.size()), 0, slots});
  itinerary_.clear();
  Colour colour = mix(0, 0);
  const auto add_leg = [&](const Leg& leg) {
    transfers_per_chunk_ += leg.holds_lane ? rounds : 0;
    colour = mix(colour, 2 * colour_of(leg.latency.value()) + (leg.holds_lane ? 1 : 0));
    colour = mix(colour, colour_of(leg.not_before.value()));
    for (const Use use : leg.uses) add_use(use, static_cast<std::int32_t>(itinerary_.size()), pricer.capacities());
    itinerary_.push_back({.latency = leg.latency,
                          .holds_lane = leg.holds_lane,
                          .is_reduction = leg.is_reduction,
                          .not_before = leg.not_before});
  };
  if (slots > 0) for_each_leg(pricer, journey, add_leg);
  transfer.itinerary = itinerary_numbers_.number_of(colour);
  if (transfer.itinerary == std::ssize(itineraries_)) itineraries_.push_back(itinerary_);
}

void TransferGraph::add_use(Use use, std::int32_t leg, std::span<const Bandwidth> capacities) {
  std::int32_t& resource = resource_numbers_[use.resource];
  if (resource == unused) {
    resource = static_cast<std::int32_t>(capacities_.size());
    capacities_.push_back(capacities[use.resource]);
  }
  const std::int32_t tag = tag_numbers_.number_of(mix(colour_of(use.weight), leg));
  if (tag == std::ssize(tags_)) tags_.push_back({leg, use.weight});
  uses_.push_back({resource, tag});
}

}  // namespace collsim
