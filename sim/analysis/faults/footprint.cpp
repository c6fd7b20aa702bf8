#include "sim/analysis/faults/footprint.h"

#include <algorithm>
#include <utility>

#include "sim/cost/journeys.h"
#include "sim/cost/network_pricer.h"

namespace collsim {
namespace {

/// Enough for the depth of a tree. Members farther than this from both ends of a chain pass for alike.
constexpr int most_passes = 32;

/// Loads are long sums, so more of their last bits differ than `colour_of` rounds off.
Colour colour_of_load(Duration load) { return colour_of(static_cast<float>(load.value() * (1 + 1e-9))); }

class Tracker {
 public:
  Tracker(const Network& network, const Schedule& schedule, Seed seed)
      : network_{network},
        schedule_{schedule},
        pricer_{network, schedule, seed, without_adapting(network.topology().routing)},
        loads_(pricer_.capacities().size()) {
    for (std::int32_t part = 0; part < std::ssize(schedule.parts); ++part) add_part(part);
    find_roles();
  }

  Footprint footprint() const {
    const Topology& topology = network_.topology();
    Footprint footprint{std::vector<Colour>(topology.rank_count), std::vector<Colour>(topology.links.size())};
    for (std::size_t member = 0; member < roles_.size(); ++member) footprint.roles[ranks_[member]] += roles_[member];
    for (ArcId arc = 0; arc < std::ssize(network_.arcs()); ++arc) {
      for (const LinkId link : network_.links_of(arc)) footprint.loads[link] += mix(colour_of_load(loads_[arc]), 0);
    }
    std::size_t use = 0;
    for (const Transfer& transfer : transfers_) {
      Duration busiest;
      for (; use < transfer.end_of_uses; ++use) busiest = std::max(busiest, loads_[used_[use]]);
      footprint.whole +=
          mix(mix(mix(roles_[transfer.sender], transfer.shape), transfer.costs), colour_of_load(busiest));
    }
    return footprint;
  }

 private:
  /// Members are numbered on through all the parts.
  struct Transfer {
    std::size_t sender = 0;
    std::size_t receiver = 0;
    Colour shape = 0;
    Colour costs = 0;
    std::size_t end_of_uses = 0;
  };

  void add_part(std::int32_t index) {
    const Part& part = schedule_.parts[index];
    for_each_distinct_journey(schedule_, index,
                              [&](const Journey& journey, Bytes size) { add_transfer(journey, size); });
    ranks_.insert(ranks_.end(), part.channel.ranks.begin(), part.channel.ranks.end());
    roles_.resize(ranks_.size(), mix(colour_of(part.slot_size().value()), 0));
  }

  void add_transfer(const Journey& journey, Bytes size) {
    Colour costs = 0;
    for_each_leg(pricer_, journey, [&](const Leg& leg) {
      Duration alone;
      for (const auto [resource, weight] : leg.uses) {
        const Duration load = size * weight / pricer_.capacities()[resource];
        loads_[resource] += load;
        alone = std::max(alone, load);
        used_.push_back(resource);
      }
      costs = mix(mix(costs, colour_of_load(leg.latency)), colour_of_load(alone));
    });
    transfers_.push_back({ranks_.size() + journey.sender, ranks_.size() + journey.receiver,
                          mix(colour_of(size.value()), journey.send), costs, used_.size()});
  }

  void find_roles() {
    std::size_t count = 0;
    for (int pass = 0; pass < most_passes; ++pass) {
      const std::vector<Colour> before = roles_;
      for (const Transfer& transfer : transfers_) {
        const Colour colour = mix(mix(before[transfer.sender], transfer.shape), before[transfer.receiver]);
        roles_[transfer.sender] += colour;
        roles_[transfer.receiver] += mix(colour, 1);
      }
      const std::size_t count_now = classes_of(roles_).sizes.size();
      if (std::exchange(count, count_now) == count_now) break;
    }
  }

  const Network& network_;
  const Schedule& schedule_;
  NetworkPricer pricer_;
  std::vector<Duration> loads_;  // For each resource.
  std::vector<Rank> ranks_;      // For each member.
  std::vector<Colour> roles_;
  std::vector<Transfer> transfers_;
  std::vector<ResourceId> used_;  // By each transfer in turn.
};

}  // namespace

Footprint footprint_of(const Network& network, const Schedule& schedule, Seed seed) {
  return Tracker{network, schedule, seed}.footprint();
}

}  // namespace collsim
