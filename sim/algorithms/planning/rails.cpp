#include "sim/algorithms/planning/rails.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "sim/algorithms/planning/ports.h"

namespace collsim {
namespace {

using Remoteness = std::pair<bool, int>;
Remoteness remoteness_of(const Port& port) { return {port.is_borrowed, port.hops}; }

/// Ranks the blocks as models for the rest: the more ports, and the nearer, the better.
bool is_poorer(const std::vector<Port>& a, const std::vector<Port>& b) {
  const auto hops_of = [](const std::vector<Port>& ports) {
    return std::accumulate(ports.begin(), ports.end(), 0, [](int sum, const Port& port) { return sum + port.hops; });
  };
  return std::pair{a.size(), hops_of(b)} < std::pair{b.size(), hops_of(a)};
}

/// The rails that channels take in turn: all the nearest, and others only as the channels need them. Rails that follow
/// each other start from different ranks where they can.
std::vector<int> rails_in_use(const std::vector<Port>& ports, int channels) {
  std::map<std::pair<Remoteness, Rank>, int> seen;
  std::vector<std::tuple<Remoteness, int, int>> ranked;
  ranked.reserve(ports.size());
  for (const Port& port : ports)
    ranked.emplace_back(remoteness_of(port), seen[{remoteness_of(port), port.near.front()}]++, port.rail);
  std::sort(ranked.begin(), ranked.end());

  std::vector<int> rails;
  for (const auto& [remoteness, turn, rail] : ranked) {
    if (std::ssize(rails) < channels || remoteness == std::get<Remoteness>(ranked.front())) rails.push_back(rail);
  }
  return rails;
}

/// A ring must leave a node by another GPU than it came in by, and so, as a rule, by another NIC. Hops that follow each
/// other therefore count their rails from different starts: two will do, and a third closes a ring of odd length.
int rail_shift(int hop, int hops) { return hops % 2 == 1 && hop == hops - 1 ? 2 : hop % 2; }

/// Deals one block's ports to the channels, for one direction.
class PortLoads {
 public:
  explicit PortLoads(std::span<const Port> ports) : ports_{ports}, loads_(ports.size()) {}

  /// Each channel gets the port on the rail that it wants, unless that is worse than any in an even deal.
  std::vector<const Port*> deal(std::span<const int> wanted_rails) {
    double worst_strain = 0;
    Remoteness worst_remoteness;
    for (std::size_t i = 0; i < wanted_rails.size(); ++i) {
      const Port& port = least_strained();
      worst_strain = strain_with_one_more(port);
      worst_remoteness = std::max(worst_remoteness, remoteness_of(port));
      take(port);
    }

    std::ranges::fill(loads_, 0);
    std::vector<const Port*> dealt(wanted_rails.size());
    for (std::size_t channel = 0; channel < dealt.size(); ++channel) {
      const auto port = std::ranges::lower_bound(ports_, wanted_rails[channel], {}, &Port::rail);
      if (port != ports_.end() && port->rail == wanted_rails[channel] && strain_with_one_more(*port) <= worst_strain &&
          remoteness_of(*port) <= worst_remoteness)
        dealt[channel] = take(*port);
    }
    for (const Port*& port : dealt) {
      if (port == nullptr) port = take(least_strained());
    }
    worst_strain_ = worst_strain;
    return dealt;
  }

  /// Moves a channel to a port that `suits` it and has room, if there is one.
  template <typename Suits>
  void move(const Port*& dealt, const Suits& suits) {
    const auto port = std::ranges::find_if(
        ports_, [&](const Port& other) { return suits(other) && strain_with_one_more(other) <= worst_strain_; });
    if (port == ports_.end()) return;
    --loads_[dealt - ports_.data()];
    dealt = take(*port);
  }

 private:
  int load_of(const Port& port) const { return loads_[&port - ports_.data()]; }
  double strain_with_one_more(const Port& port) const { return (load_of(port) + 1) / port.capacity.value(); }
  const Port& least_strained() const {
    return *std::ranges::min_element(ports_, {}, [&](const Port& port) {
      return std::tuple{strain_with_one_more(port), load_of(port), remoteness_of(port)};
    });
  }
  const Port* take(const Port& port) {
    ++loads_[&port - ports_.data()];
    return &port;
  }

  std::span<const Port> ports_;
  std::vector<int> loads_;
  double worst_strain_ = 0;
};

/// Whether a ring could not come in by one port and go out by the other at different ranks.
bool clash(const Port& in, const Port& out) { return in.near.size() == 1 && in.near == out.near; }

/// Parts the ports that clash, by a trade between two channels or else by a move to a spare port.
void part_clashes(std::span<const Port* const> ins, std::span<const Port*> outs, PortLoads& out_loads) {
  for (std::size_t channel = 0; channel < ins.size(); ++channel) {
    const Port& in = *ins[channel];
    for (std::size_t other = 0; other < ins.size() && clash(in, *outs[channel]); ++other) {
      if (!clash(in, *outs[other]) && !clash(*ins[other], *outs[channel])) std::swap(outs[channel], outs[other]);
    }
    if (clash(in, *outs[channel])) out_loads.move(outs[channel], [&](const Port& out) { return !clash(in, out); });
  }
}

class PassagePlanner {
 public:
  PassagePlanner(const Network& network, std::span<const Rank> group) : finder_{network, group} {}

  PortFinder& finder() { return finder_; }

  std::vector<Passage> plan(std::span<const Rank> ranks, std::span<const Port> ports, std::span<const int> rails_in,
                            std::span<const int> rails_out) {
    if (ports.empty()) return std::vector<Passage>(rails_in.size(), {{ranks.front()}, {ranks.back()}});
    PortLoads out_loads{ports};
    const std::vector<const Port*> ins = PortLoads{ports}.deal(rails_in);
    std::vector<const Port*> outs = out_loads.deal(rails_out);
    if (ranks.size() > 1) part_clashes(ins, outs, out_loads);

    std::vector<Passage> passages;
    passages.reserve(ins.size());
    count_forced_uses(ins, entries_);
    count_forced_uses(outs, exits_);
    for (std::size_t channel = 0; channel < ins.size(); ++channel) {
      const Port& in = *ins[channel];
      const Port& out = *outs[channel];
      const Rank entry =
          least_used(in, entries_, out.near.size() == 1 ? std::optional{out.near.front()} : std::nullopt);
      Rank exit = least_used(out, exits_, entry);
      if (exit == entry && ranks.size() > 1) exit = stand_in_for(entry, out, ranks);
      passages.push_back({crossing(entry, in, ports), crossing(exit, out, ports)});
    }
    return passages;
  }

 private:
  using Uses = std::unordered_map<Rank, int>;

  static void count_forced_uses(std::span<const Port* const> ports, Uses& uses) {
    for (const Port* port : ports) uses[port->near.front()] += port->near.size() == 1 ? 1 : 0;
  }

  static Rank least_used(const Port& port, Uses& uses, std::optional<Rank> avoided) {
    if (port.near.size() == 1) return port.near.front();
    const Rank chosen = *std::ranges::min_element(port.near, {}, [&](Rank rank) {
      return std::pair{rank == avoided, uses[rank]};
    });
    ++uses[chosen];
    return chosen;
  }

  Rank stand_in_for(Rank taken, const Port& port, std::span<const Rank> ranks) {
    const Rank any_other = ranks.back() != taken ? ranks.back() : ranks.front();
    return port.nic ? finder_.nearest_other(*port.nic, taken).value_or(any_other) : any_other;
  }

  /// Routing finds a NIC unaided if it is the only one on the rank or on the rank's PCIe switch.
  static BlockEnd crossing(Rank rank, const Port& port, std::span<const Port> ports) {
    const auto is_own = [&](const Port& some) { return some.hops <= 2 && std::ranges::count(some.near, rank) > 0; };
    return {rank, port.nic, port.nic && !(is_own(port) && std::ranges::count_if(ports, is_own) == 1)};
  }

  PortFinder finder_;
  Uses entries_;  ///< How many channels enter at each rank.
  Uses exits_;
};

}  // namespace

std::vector<std::vector<Passage>> plan_passages(const Network& network, const Blocks& blocks, int channels) {
  const int count = blocks.ranks.size();
  PassagePlanner planner{network, blocks.ranks.items()};
  std::vector<std::vector<Port>> ports(count);
  for (int block = 0; block < count; ++block) ports[block] = planner.finder().ports_among(blocks.doors[block]);

  const std::vector<int> rails = rails_in_use(*std::max_element(ports.begin(), ports.end(), is_poorer), channels);
  std::vector<std::vector<int>> rails_by_shift(3, std::vector<int>(channels));
  for (int shift = 0; shift < std::ssize(rails_by_shift) && !rails.empty(); ++shift) {
    for (int channel = 0; channel < channels; ++channel)
      rails_by_shift[shift][channel] = rails[(channel + shift) % rails.size()];
  }

  std::vector<std::vector<Passage>> passages(count);
  for (int block = 0; block < count; ++block) {
    const int hop_in = (block + count - 1) % count;
    passages[block] = planner.plan(blocks.ranks[block], ports[block], rails_by_shift[rail_shift(hop_in, count)],
                                   rails_by_shift[rail_shift(block, count)]);
  }
  return passages;
}

}  // namespace collsim
