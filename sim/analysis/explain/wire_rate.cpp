#include "sim/analysis/explain/wire_rate.h"

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include <boost/pending/disjoint_sets.hpp>

namespace collsim {
namespace {

/// A bus bandwidth must be this many times the wire's rate to count as higher.
constexpr double clearly_more = 1.001;

/// Devices, joined into islands arc by arc.
class Islands {
 public:
  explicit Islands(const ArcGraph& graph) : sets_(graph.device_count()), ranks_(graph.device_count()) {
    std::fill_n(ranks_.begin(), graph.topology().rank_count, 1);
  }

  DeviceId of(DeviceId device) { return static_cast<DeviceId>(sets_.find_set(device)); }
  int ranks_with(DeviceId device) { return ranks_[of(device)]; }

  void join(const Arc& arc) {
    if (of(arc.from) == of(arc.to)) return;
    const int ranks = ranks_with(arc.from) + ranks_with(arc.to);
    sets_.union_set(arc.from, arc.to);
    ranks_[of(arc.from)] = ranks;
  }

 private:
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<int> ranks_;
};

std::vector<ArcId> used_arcs_fastest_first(const ArcGraph& graph, const ArcBytes& carried) {
  std::vector<ArcId> used;
  for (ArcId arc = 0; arc < std::ssize(carried); ++arc) {
    if (carried[arc] > Bytes{}) used.push_back(arc);
  }
  std::ranges::stable_sort(used, std::greater{}, [&](ArcId arc) { return graph.arcs()[arc].nominal; });
  return used;
}

/// The rate of the last arc that joins ranks which no faster arcs have joined.
Bandwidth wire_rate(const ArcGraph& graph, std::span<const ArcId> used) {
  Bandwidth rate = Bandwidth::infinite();
  Islands islands{graph};
  for (const ArcId id : used) {
    const Arc& arc = graph.arcs()[id];
    const bool joins_ranks = islands.ranks_with(arc.from) > 0 && islands.ranks_with(arc.to) > 0;
    if (joins_ranks && islands.of(arc.from) != islands.of(arc.to)) rate = arc.nominal;
    islands.join(arc);
  }
  return rate;
}

PastWireRate busiest_island(const ArcGraph& graph, const ArcBytes& carried, std::span<const ArcId> used,
                            Bandwidth wire) {
  Islands islands{graph};
  for (const ArcId id : used) {
    if (graph.arcs()[id].nominal > wire) islands.join(graph.arcs()[id]);
  }
  std::vector<PastWireRate> shores(2 * static_cast<std::size_t>(graph.device_count()));  // Out of, and into, each.
  for (const ArcId id : used) {
    const Arc& arc = graph.arcs()[id];
    if (islands.of(arc.from) == islands.of(arc.to)) continue;
    for (const DeviceId end : {arc.from, arc.to}) {
      if (islands.ranks_with(end) == 0) continue;
      PastWireRate& shore = shores[2 * islands.of(end) + (end == arc.to ? 1 : 0)];
      const Device& device = graph.topology().devices[end];
      shore.ranks = islands.ranks_with(end);
      shore.through_nics = device.kind == DeviceKind::nic;
      shore.crossing += carried[id];
      ++shore.links;
    }
  }
  return std::ranges::max(shores, {}, &PastWireRate::crossing);
}

}  // namespace

std::optional<PastWireRate> past_wire_rate(const ArcGraph& graph, const ArcBytes& carried, const Result& result) {
  const std::vector<ArcId> used = used_arcs_fastest_first(graph, carried);
  const Bandwidth wire = wire_rate(graph, used);
  if (result.bus_bandwidth <= wire * clearly_more) return std::nullopt;
  PastWireRate past = busiest_island(graph, carried, used, wire);
  past.wire = wire;
  past.assumed = result.bus_bandwidth * result.time;
  return past;
}

}  // namespace collsim
