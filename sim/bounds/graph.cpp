#include "sim/bounds/graph.h"

#include <algorithm>

#include "sim/routing/components.h"
#include "sim/routing/groups.h"

namespace collsim::bounding {
namespace {

constexpr int none = -1;

template <typename Visit>
void for_each_exit(const Network& network, DeviceId device, const Visit& visit) {
  for (const Exit& exit : network.to_ranks(device)) visit(exit);
  for (const Exit& exit : network.to_forwarders(device)) visit(exit);
}

Scope narrowest_scope(const Exit& exit) {
  if (exit.is_in(Scope::scale_up)) return Scope::scale_up;
  return exit.is_in(Scope::host) ? Scope::host : Scope::fabric;
}

/// Ranks of one scale-up domain use only scale-up links between them. So any other link is of use only on a way from
/// one domain to another, or to a switch that may reduce.
class UsefulLinks {
 public:
  UsefulLinks(const Network& network, const BoundQuery& query) : network_{network} {
    if (!network.has_scale_up_links()) return;
    domain_of_.assign(network.topology().rank_count, none);
    const Lists<Rank> domains = scale_up_domains(network, query.group);
    for (int domain = 0; domain < domains.size(); ++domain) {
      for (const Rank rank : domains[domain]) domain_of_[rank] = domain;
    }
    spans_domains_ =
        std::ranges::any_of(query.group, [&](Rank rank) { return domain_of_[rank] != domain_of_[query.group[0]]; });
    find_hubs();
    if (spans_domains_) mark_hubs_between_domains(query.group);
    if (query.in_switches) mark_hubs_that_reduce();
  }

  bool admits(DeviceId from, const Exit& exit) const {
    if (!network_.has_scale_up_links() || exit.is_in(Scope::scale_up)) return true;
    const DeviceId last = std::max(from, exit.to);
    if (!network_.is_rank(last)) return is_useful_[hub_of_[last]];
    return spans_domains_ && domain_of_[from] != domain_of_[exit.to];
  }

 private:
  /// A hub is a connected set of forwarding devices. A leg stays within one.
  void find_hubs() {
    Components hubs(network_.device_count());
    const DeviceId first = network_.topology().rank_count;
    for (DeviceId device = first; device < network_.device_count(); ++device) {
      for (const Exit& exit : network_.to_forwarders(device)) {
        if (device < exit.to) hubs.join(device, exit.to);
      }
    }
    hub_of_.resize(network_.device_count());
    for (DeviceId device = first; device < network_.device_count(); ++device) hub_of_[device] = hubs.leader(device);
    is_useful_.resize(network_.device_count());
  }

  void mark_hubs_between_domains(std::span<const Rank> ranks) {
    std::vector<int> last_domain(network_.device_count(), none);
    for (const Rank rank : ranks) {
      for (const Exit& exit : network_.to_forwarders(rank)) {
        const int hub = hub_of_[exit.to];
        if (last_domain[hub] != none && last_domain[hub] != domain_of_[rank]) is_useful_[hub] = true;
        last_domain[hub] = domain_of_[rank];
      }
    }
  }

  void mark_hubs_that_reduce() {
    for (DeviceId device = network_.topology().rank_count; device < network_.device_count(); ++device) {
      if (!network_.topology().devices[device].reduces) continue;
      for_each_exit(network_, device, [&](const Exit& exit) {
        if (!exit.is_in(Scope::scale_up)) is_useful_[hub_of_[device]] = true;
      });
    }
  }

  const Network& network_;
  bool spans_domains_ = false;
  std::vector<int> domain_of_;   ///< By rank.
  std::vector<int> hub_of_;      ///< By device.
  std::vector<bool> is_useful_;  ///< By hub.
};

}  // namespace

Graph::Graph(const Network& network, const BoundQuery& query)
    : network_{network}, member_count_{static_cast<int>(query.group.size())} {
  std::vector<Vertex> vertex_of(network.device_count(), none);
  const auto add = [&](DeviceId device, int height) {
    if (vertex_of[device] != none) return;
    vertex_of[device] = size();
    devices_.push_back(device);
    heights_.push_back(height);
  };
  for (const Rank rank : query.group) add(rank, 0);

  const UsefulLinks useful{network, query};
  edges_.reserve(network.arcs().size());
  scopes_.reserve(network.arcs().size());
  // A breadth-first search, whose queue is the list of devices.
  for (Vertex from = 0; from < size(); ++from) {
    const DeviceId at = devices_[from];
    if (is_member(from) || (query.in_switches && network.topology().devices[at].reduces)) actors_.push_back(from);
    for_each_exit(network, at, [&](const Exit& exit) {
      if ((network.is_rank(exit.to) && vertex_of[exit.to] == none) || !useful.admits(at, exit)) return;
      add(exit.to, heights_[from] + 1);
      edges_.push_back({vertex_of[exit.to], exit.arc, network.arcs()[exit.arc].capacity});
      scopes_.push_back(narrowest_scope(exit));
    });
    starts_.push_back(static_cast<std::int32_t>(edges_.size()));
  }
}

Bandwidth Graph::capacity_across(const Parts& cut) const {
  Bandwidth capacity;
  for_each_leaving(cut, [&](const Edge& edge) { capacity += edge.capacity; });
  return capacity;
}

std::vector<int> Graph::hops_from(Vertex source) const {
  std::vector<int> hops(size(), none);
  std::vector<Vertex> queue{source};
  queue.reserve(size());
  hops[source] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Vertex from = queue[next];
    for (const Edge& edge : edges(from)) {
      if (hops[edge.to] != none) continue;
      hops[edge.to] = hops[from] + 1;
      queue.push_back(edge.to);
    }
  }
  return hops;
}

}  // namespace collsim::bounding
