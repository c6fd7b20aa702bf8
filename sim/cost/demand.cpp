#include "sim/cost/demand.h"

#include <algorithm>
#include <tuple>

#include "sim/cost/journeys.h"
#include "sim/cost/network_pricer.h"

namespace collsim {
namespace {

constexpr std::int64_t most_transfers_looked_at = 2'000'000;

/// Keeps the candidate with most latency, and the one with most draining.
void keep_extremes(std::array<Delay, 2>& kept, const std::array<Delay, 2>& candidates) {
  if (std::tie(candidates[0].latency, candidates[0].draining) > std::tie(kept[0].latency, kept[0].draining))
    kept[0] = candidates[0];
  if (std::tie(candidates[1].draining, candidates[1].latency) > std::tie(kept[1].draining, kept[1].latency))
    kept[1] = candidates[1];
}

class Tally {
 public:
  Tally(const Network& network, const Schedule& schedule, Seed seed)
      : network_{network},
        schedule_{schedule},
        is_adaptive_{network.topology().routing == Routing::adaptive},
        pricer_{network, schedule, seed, without_adapting(network.topology().routing)},
        carried_(pricer_.capacities().size()) {}

  Demand run() {
    const auto budget = most_transfers_looked_at / std::ssize(schedule_.parts);
    for (int part = 0; part < std::ssize(schedule_.parts); ++part) {
      const Program& program = *schedule_.parts[part].program;
      for (const Program::Lane& lane : program.lanes) {
        const std::int64_t stop = looked_at_ + budget / std::ssize(program.lanes);
        for (int member = lane.members.first; member < lane.members.end && looked_at_ <= stop; ++member) {
          add_lane(part, lane, member);
        }
      }
    }
    for (std::size_t resource = 0; resource < carried_.size(); ++resource) {
      demand_.busiest = std::max(demand_.busiest, carried_[resource] / pricer_.capacities()[resource]);
    }
    demand_.shortest_latency = std::min(demand_.shortest_latency, demand_.longest_latency);
    return demand_;
  }

 private:
  /// One round of one member's step, which stands for `times` equal rounds.
  struct Round {
    int part = 0;
    int member = 0;
    int number = 0;
    int times = 1;
  };

  void add_lane(int part, const Program::Lane& lane, int member) {
    const Program& program = *schedule_.parts[part].program;
    std::array<Delay, 2> total;
    for (const Program::Step& step : lane.steps.of(program.steps)) {
      const int times = program.is_steady(step) ? step.rounds : 1;
      for (int number = 0; number < step.rounds; number += times) {
        slowest_of_round_ = {};
        for (auto send = step.sends.first; send < step.sends.end; ++send) add_send(send, {part, member, number, times});
        for (int kind = 0; kind < 2; ++kind) {
          total[kind] =
              total[kind] + Delay{slowest_of_round_[kind].latency * times, slowest_of_round_[kind].draining * times};
        }
      }
    }
    keep_extremes(demand_.slowest_lanes, total);
  }

  void add_send(std::int32_t send, const Round& round) {
    const Bytes slot_size = schedule_.parts[round.part].slot_size();
    for_each_journey(schedule_, round.part, send, round.member, round.number,
                     [&](const Journey& journey, std::int64_t slots) {
                       add_journey(journey, slot_size * static_cast<double>(slots), round.times);
                     });
  }

  void add_journey(const Journey& journey, Bytes size, int times) {
    ++looked_at_;
    Duration latency;
    for_each_leg(pricer_, journey, [&](const Leg& leg) {
      const Delay delay = add_leg(leg, size, times);
      latency += leg.latency;
      if (!leg.holds_lane) return;
      keep_extremes(slowest_of_round_, {delay, delay});
      demand_.shortest_latency = std::min(demand_.shortest_latency, delay.latency);
    });
    demand_.longest_latency = std::max(demand_.longest_latency, latency);
  }

  /// Where adaptive routing will go is not known yet, so only the arcs that every best path has are counted.
  Delay add_leg(const Leg& leg, Bytes size, int times) {
    Delay delay{leg.latency};
    bool is_certain = true;
    Duration certain_latency;
    for (const auto [resource, weight] : leg.uses) {
      if (is_adaptive_ && weight < 1 - 1e-9) {
        is_certain = false;
        continue;
      }
      carried_[resource] += size * weight * times;
      delay.draining = std::max(delay.draining, size * weight / pricer_.capacities()[resource]);
      if (is_adaptive_ && resource < std::ssize(network_.arcs())) certain_latency += network_.arcs()[resource].latency;
    }
    if (!is_certain) delay.latency = std::min(delay.latency, certain_latency + network_.topology().cost.alpha);
    return delay;
  }

  const Network& network_;
  const Schedule& schedule_;
  bool is_adaptive_;
  NetworkPricer pricer_;
  std::vector<Bytes> carried_;  // For each resource.
  std::array<Delay, 2> slowest_of_round_;
  std::int64_t looked_at_ = 0;
  Demand demand_;
};

}  // namespace

Duration Demand::least_time(double scale, int chunks, int stages) const {
  Duration least = std::max({busiest * scale, shortest_latency * stages, longest_latency});
  for (const Delay& lane : slowest_lanes) least = std::max(least, lane.latency * chunks + lane.draining * scale);
  return least;
}

Demand demand_of(const Network& network, const Schedule& schedule, Seed seed) {
  return Tally{network, schedule, seed}.run();
}

}  // namespace collsim
