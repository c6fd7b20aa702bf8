#include "sim/cost/demand.h"

#include <algorithm>

#include "sim/cost/legs.h"

namespace collsim {
namespace {

class Tally {
 public:
  Tally(const Network& network, const Schedule& schedule)
      : network_{network},
        schedule_{schedule},
        router_{network, schedule.ranks(), 0},
        carried_(network.arcs().size()),
        reduced_(network.topology().rank_count) {
    if (network.topology().routing == Routing::adaptive) flows_.resize(network.arcs().size());
  }

  void add_part(int index) {
    const Part& part = schedule_.parts[index];
    const Program& program = *part.program;
    for (const Program::Lane& lane : program.lanes) {
      for (const Program::Step& step : lane.steps.of(program.steps)) {
        // One round of a steady step stands for all.
        const int rounds = program.is_steady(step) ? 1 : step.rounds;
        const Bytes slot_size = part.slot_size() * part.chunks * step.rounds / rounds;
        for (const Program::Send& send : step.sends.of(program.sends)) add_send(index, lane, send, rounds, slot_size);
      }
    }
  }

  Demand result() const {
    Duration busiest = std::ranges::max(reduced_) / network_.topology().cost.reduce_rate;
    for (std::size_t arc = 0; arc < carried_.size(); ++arc) {
      busiest = std::max(busiest, carried_[arc] / network_.arcs()[arc].capacity);
    }
    return {busiest, longest_latency_};
  }

 private:
  void add_send(int part, const Program::Lane& lane, const Program::Send& send, int rounds, Bytes slot_size) {
    for (int member = lane.members.first; member < lane.members.end; ++member) {
      for (int round_now = 0; round_now < rounds; ++round_now) {
        for_each_peer(send, member, round_now, [&](const Bindings& bindings) {
          const Bytes size = slot_size * static_cast<double>(send.size.evaluate(bindings));
          add_transfer({part, member, static_cast<int>(bindings.peer)}, size, send.action);
        });
      }
    }
  }

  void add_transfer(const Journey& journey, Bytes size, Action action) {
    const std::vector<Rank>& ranks = schedule_.parts[journey.part].channel.ranks;
    if (action == Action::reduce) reduced_[ranks[journey.receiver]] += size;
    Duration latency;
    for (Rank stop = ranks[journey.sender]; stop != ranks[journey.receiver];) {
      const Connection leg = next_leg(router_, schedule_, journey, stop);
      router_.find_path(leg, flows_, path_);
      for (const auto [arc, fraction] : path_.shares) {
        carried_[arc] += size * fraction;
        if (!flows_.empty()) ++flows_[arc];
      }
      latency += network_.topology().cost.alpha + path_.latency;
      stop = leg.to;
    }
    longest_latency_ = std::max(longest_latency_, latency);
  }

  const Network& network_;
  const Schedule& schedule_;
  Router router_;
  Path path_;
  std::vector<Bytes> carried_;       // For each arc.
  std::vector<Bytes> reduced_;       // For each rank.
  std::vector<std::int32_t> flows_;  // For each arc; kept only under adaptive routing.
  Duration longest_latency_;
};

}  // namespace

Demand demand_of(const Network& network, const Schedule& schedule) {
  Tally tally{network, schedule};
  for (int part = 0; part < std::ssize(schedule.parts); ++part) tally.add_part(part);
  return tally.result();
}

}  // namespace collsim
