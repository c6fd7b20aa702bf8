#include "sim/cost/demand.h"

#include <algorithm>
#include <tuple>

#include "sim/cost/legs.h"
#include "sim/cost/switch_trees.h"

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
        router_{network, schedule.ranks(), seed, is_adaptive_ ? Routing::spray : network.topology().routing},
        trees_{network, schedule},
        carried_(network.arcs().size()),
        reduced_(network.topology().rank_count) {}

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
    demand_.busiest = std::ranges::max(reduced_) / network_.topology().cost.reduce_rate;
    for (std::size_t arc = 0; arc < carried_.size(); ++arc) {
      demand_.busiest = std::max(demand_.busiest, carried_[arc] / network_.arcs()[arc].capacity);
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

  void add_send(std::int32_t index, const Round& round) {
    const Part& part = schedule_.parts[round.part];
    const Program::Send& send = part.program->sends[index];
    const Peers& peers = send.in_switches ? SwitchTrees::branches(send) : send.to;
    for_each_peer(peers, round.member, round.number, [&](const Bindings& bindings) {
      ++looked_at_;
      const auto slots = static_cast<double>(send.size.evaluate(bindings));
      const Bytes size = slots * part.slot_size();
      const auto receiver = static_cast<int>(bindings.peer);
      if (send.in_switches) {
        if (bindings.branch == 0) note(add_path(trees_.of(round.part, index, round.member).path, size, round.times));
      } else if (slots > 0 && receiver != round.member) {
        if (send.action == Action::reduce) reduced_[part.channel.ranks[receiver]] += size * round.times;
        add_transfer({round.part, round.member, receiver}, size, round.times);
      }
    });
  }

  void add_transfer(const Journey& journey, Bytes size, int times) {
    const std::vector<Rank>& ranks = schedule_.parts[journey.part].channel.ranks;
    Duration latency;
    for (Rank stop = ranks[journey.sender]; stop != ranks[journey.receiver];) {
      const Connection leg = next_leg(router_, schedule_, journey, stop);
      router_.find_path(leg, {}, path_);
      if (is_adaptive_) keep_only_certain_arcs(path_);
      const Delay delay = add_path(path_, size, times);
      if (stop == ranks[journey.sender]) note(delay);  // Only the first leg holds the lane.
      latency += delay.latency;
      stop = leg.to;
    }
    demand_.longest_latency = std::max(demand_.longest_latency, latency);
  }

  /// Where adaptive routing will go is not known yet, but for the arcs that every best path has.
  void keep_only_certain_arcs(Path& path) const {
    std::erase_if(path.shares, [](const ArcShare& share) { return share.fraction < 1 - 1e-9; });
    path.latency = {};
    for (const ArcShare& share : path.shares) path.latency += network_.arcs()[share.arc].latency;
  }

  Delay add_path(const Path& path, Bytes size, int times) {
    Delay delay{network_.topology().cost.alpha + path.latency};
    for (const auto [arc, fraction] : path.shares) {
      carried_[arc] += size * fraction * times;
      delay.draining = std::max(delay.draining, size * fraction / network_.arcs()[arc].capacity);
    }
    return delay;
  }

  void note(const Delay& delay) {
    keep_extremes(slowest_of_round_, {delay, delay});
    demand_.shortest_latency = std::min(demand_.shortest_latency, delay.latency);
    demand_.longest_latency = std::max(demand_.longest_latency, delay.latency);
  }

  const Network& network_;
  const Schedule& schedule_;
  bool is_adaptive_;
  Router router_;
  SwitchTrees trees_;
  Path path_;
  std::vector<Bytes> carried_;  // For each arc.
  std::vector<Bytes> reduced_;  // For each rank.
  std::array<Delay, 2> slowest_of_round_;
  std::int64_t looked_at_ = 0;
  Demand demand_;
};

}  // namespace

Duration Demand::least_time(double scale, int chunks, int stages) const {
  Duration least = std::max(busiest * scale, shortest_latency * stages);
  for (const Delay& lane : slowest_lanes) least = std::max(least, lane.latency * chunks + lane.draining * scale);
  return least;
}

Demand demand_of(const Network& network, const Schedule& schedule, Seed seed) {
  return Tally{network, schedule, seed}.run();
}

}  // namespace collsim
