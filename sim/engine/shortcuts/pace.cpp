#include "sim/engine/shortcuts/pace.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <boost/container/flat_map.hpp>

#include "sim/cost/journeys.h"

namespace collsim {
namespace {

/// Calls `visit(leg, size)` for each leg that a member starts in one round of a step.
template <typename Visit>
void for_each_leg_of(const Schedule& schedule, Pricer& pricer, std::int32_t part, const Program::Step& step, int member,
                     const Visit& visit) {
  for (std::int32_t send = step.sends.first; send < step.sends.end; ++send) {
    for_each_journey(schedule, part, send, member, 0, [&](const Journey& journey, std::int64_t slots) {
      const Bytes size = schedule.parts[part].slot_size() * static_cast<double>(slots);
      for_each_leg(pricer, journey, [&](const Leg& leg) { visit(leg, size); });
    });
  }
}

/// Calls `visit(part, steps, member)` for each member of each lane.
template <typename Visit>
void for_each_runner(const Schedule& schedule, const Visit& visit) {
  for (std::int32_t part = 0; part < std::ssize(schedule.parts); ++part) {
    const Program& program = *schedule.parts[part].program;
    for (const Program::Lane& lane : program.lanes) {
      for (int member = lane.members.first; member < lane.members.end; ++member)
        visit(part, lane.steps.of(program.steps), member);
    }
  }
}

/// Raises the lanes' limits to those of `other`.
void widen(Pace& pace, const Pace& other) {
  pace.alone = std::max(pace.alone, other.alone);
  pace.crowded = std::max(pace.crowded, other.crowded);
}

/// What one chunk asks of each resource.
struct Loads {
  std::vector<Duration> busy;
  std::vector<double> sharers;  ///< The most weight that can be on it at once.
};

Loads loads_of(const Schedule& schedule, Pricer& pricer) {
  const std::span<const Bandwidth> capacities = pricer.capacities();
  Loads loads{std::vector<Duration>(capacities.size()), std::vector<double>(capacities.size())};
  for_each_runner(schedule, [&](std::int32_t part, std::span<const Program::Step> steps, int member) {
    // A lane is in one step at a time, so on each resource its heaviest step counts.
    boost::container::flat_map<ResourceId, double> heaviest;
    for (const Program::Step& step : steps) {
      boost::container::flat_map<ResourceId, double> weights;
      for_each_leg_of(schedule, pricer, part, step, member, [&](const Leg& leg, Bytes size) {
        for (const auto [resource, weight] : leg.uses) {
          loads.busy[resource] += size * weight * step.rounds / capacities[resource];
          // Legs that don't hold the lane can pile up without limit.
          weights[resource] += leg.holds_lane ? weight : std::numeric_limits<double>::infinity();
        }
      });
      for (const auto& [resource, weight] : weights) heaviest[resource] = std::max(heaviest[resource], weight);
    }
    for (const auto& [resource, weight] : heaviest) loads.sharers[resource] += weight;
  });
  return loads;
}

/// How long a leg holds its lane.
Pace pace_of(const Leg& leg, Bytes size, const Loads& loads, std::span<const Bandwidth> capacities) {
  if (!leg.holds_lane) return {};
  Pace pace{.alone = leg.latency, .crowded = leg.latency};
  for (const auto [resource, weight] : leg.uses) {
    const Duration each = size / capacities[resource];
    widen(pace, {.alone = leg.latency + each * weight, .crowded = leg.latency + each * loads.sharers[resource]});
  }
  return pace;
}

}  // namespace

Pace pace_of(const Schedule& schedule, Pricer& pricer) {
  const Loads loads = loads_of(schedule, pricer);
  Pace pace;
  Duration busiest_later_leg;
  for (std::size_t resource = 0; resource < loads.busy.size(); ++resource) {
    pace.loaded = std::max(pace.loaded, loads.busy[resource]);
    if (std::isinf(loads.sharers[resource])) busiest_later_leg = std::max(busiest_later_leg, loads.busy[resource]);
  }
  for_each_runner(schedule, [&](std::int32_t part, std::span<const Program::Step> steps, int member) {
    Pace lane;
    for (const Program::Step& step : steps) {
      Pace round;
      for_each_leg_of(schedule, pricer, part, step, member, [&](const Leg& leg, Bytes size) {
        widen(round, pace_of(leg, size, loads, pricer.capacities()));
      });
      lane.alone += round.alone * step.rounds;
      lane.crowded += round.crowded * step.rounds;
    }
    widen(pace, lane);
    pace.has_sharing = pace.has_sharing || !lane.is_uncontended();
    pace.piles_up = pace.piles_up || (lane.alone > Duration{} && lane.alone < busiest_later_leg);
  });
  return pace;
}

}  // namespace collsim
