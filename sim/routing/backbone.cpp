#include "sim/routing/backbone.h"

#include <algorithm>
#include <map>

#include "sim/routing/components.h"

namespace collsim {
namespace {

/// Every path searches the pockets at its ends afresh, so a larger one is better off in the backbone.
constexpr std::size_t largest_pocket = 128;

/// Chooses the members of a backbone. A pocket is a connected set of forwarding devices other than network switches:
/// as a rule, the PCIe tree of a node or a branch of it.
class Pockets {
 public:
  Pockets(const ArcGraph& graph, ArcFilter filter) : graph_{graph}, filter_{filter} {}

  /// In rising order.
  std::vector<DeviceId> backbone_members() {
    std::vector<DeviceId> members;
    std::vector<DeviceId> in_pockets;
    Components components(graph_.device_count());
    for (DeviceId device = graph_.topology().rank_count; device < graph_.device_count(); ++device) {
      (is_switch(device) ? members : in_pockets).push_back(device);
      if (is_switch(device)) continue;
      for (const Exit& exit : graph_.to_forwarders(device)) {
        if (device < exit.to && filter_.admits(exit) && !is_switch(exit.to)) components.join(device, exit.to);
      }
    }
    const Lists<DeviceId> pockets = components.split(in_pockets);
    for (int number = 0; number < pockets.size(); ++number) {
      const std::span<const DeviceId> pocket = pockets[number];
      if (pocket.size() > largest_pocket || may_be_short_cut(pocket))
        members.insert(members.end(), pocket.begin(), pocket.end());
    }
    std::sort(members.begin(), members.end());
    return members;
  }

 private:
  bool is_switch(DeviceId device) const { return graph_.topology().devices[device].kind == DeviceKind::network_switch; }
  bool leads_to_switch(const Exit& exit) const { return filter_.admits(exit) && is_switch(exit.to); }

  /// A way through two or more devices of a pocket takes three hops or more, and so loses to two hops over a switch.
  bool may_be_short_cut(std::span<const DeviceId> pocket) {
    gates_.clear();
    for (const DeviceId device : pocket) {
      const std::size_t earlier_gates = gates_.size();
      for (const Exit& exit : graph_.to_forwarders(device)) {
        if (!leads_to_switch(exit)) continue;
        if (gates_.size() > earlier_gates && gates_.back() != exit.to) return true;
        gates_.push_back(exit.to);
      }
    }
    std::sort(gates_.begin(), gates_.end());
    gates_.erase(std::unique(gates_.begin(), gates_.end()), gates_.end());
    if (gates_.size() < 2) return false;
    const auto [known, is_new] = share_a_switch_.try_emplace(gates_);
    if (is_new) known->second = gates_share_a_switch();
    return !known->second;
  }

  bool gates_share_a_switch() const {
    return std::ranges::any_of(graph_.to_forwarders(gates_.front()), [&](const Exit& up) {
      return leads_to_switch(up) && std::ranges::all_of(gates_, [&](DeviceId gate) { return are_linked(gate, up.to); });
    });
  }

  bool are_linked(DeviceId a, DeviceId b) const {
    return std::ranges::any_of(graph_.to_forwarders(a),
                               [&](const Exit& exit) { return exit.to == b && filter_.admits(exit); });
  }

  const ArcGraph& graph_;
  ArcFilter filter_;
  std::vector<DeviceId> gates_;  ///< The switches that the pocket in hand is linked to.
  std::map<std::vector<DeviceId>, bool> share_a_switch_;
};

}  // namespace

Backbone::Backbone(const ArcGraph& graph, ArcFilter filter) : places_(graph.device_count()) {
  const std::vector<DeviceId> members = Pockets{graph, filter}.backbone_members();
  for (const DeviceId member : members) places_[member].island = 0;
  const auto for_each_hop = [&](const auto& visit) {
    for (const DeviceId member : members) {
      for (const Exit& exit : graph.to_forwarders(member)) {
        if (filter.admits(exit) && contains(exit.to)) visit(member, Hop{exit.arc, exit.to});
      }
    }
  };
  hops_from_ = {places_.size(), for_each_hop};
  hops_into_ = {places_.size(),
                [&](const auto& add) { for_each_hop([&](DeviceId /*from*/, Hop hop) { add(hop.to, hop); }); }};

  Components components(places_.size());
  for_each_hop([&](DeviceId from, Hop hop) {
    if (from < hop.to) components.join(from, hop.to);
  });
  islands_ = components.split(members);

  std::map<std::vector<DeviceId>, int> classes;
  std::vector<DeviceId> neighbours;
  for (int island = 0; island < islands_.size(); ++island) {
    int index = 0;
    for (const DeviceId member : islands_[island]) {
      neighbours.clear();
      for (const Hop& hop : hops_from(member)) neighbours.push_back(hop.to);
      std::sort(neighbours.begin(), neighbours.end());
      places_[member] = {island, index++, classes.try_emplace(neighbours, classes.size()).first->second};
    }
  }
  twin_class_count_ = static_cast<int>(classes.size());
}

}  // namespace collsim
