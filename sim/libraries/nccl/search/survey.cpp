#include "sim/libraries/nccl/search/survey.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/core/error.h"

namespace collsim::nccl {
namespace {

constexpr int most_gpus_in_a_node = 576;
constexpr int unseen = -1;

class Surveyor {
 public:
  Surveyor(const ArcGraph& graph, std::span<const Rank> group, std::span<const int> circles,
           const NicFilter& nic_filter)
      : graph_{graph},
        topology_{graph.topology()},
        group_{group},
        circles_{circles},
        nic_filter_{nic_filter},
        is_in_group_(topology_.rank_count),
        last_node_(graph.device_count(), unseen),
        vertex_of_(graph.device_count()) {
    for (const Rank rank : group) is_in_group_[rank] = true;
  }

  Survey run() && {
    std::map<NodeGraph, int> kinds;
    for (const Rank rank : group_) {
      if (last_node_[rank] != unseen) continue;
      gather_from(rank);
      describe();
      const auto [kind, is_new] = kinds.try_emplace(node_, static_cast<int>(kinds.size()));
      if (is_new) survey_.kinds.push_back(node_);
      survey_.nodes.push_back({kind->second, static_cast<int>(survey_.devices.size())});
      survey_.devices.insert(survey_.devices.end(), members_.begin(), members_.end());
    }
    survey_.node_of.assign(last_node_.begin(), last_node_.begin() + topology_.rank_count);
    return std::move(survey_);
  }

 private:
  /// An arc out of a member of the node.
  struct Way {
    DeviceId from;
    DeviceId to;
    Speed speed;
    LinkKind kind;
  };

  bool stays_inside(const Way& way, const Exit& exit) const {
    if (way.kind != LinkKind::plain)
      return is_scale_up(way.kind) || way.kind == LinkKind::pcie || way.kind == LinkKind::socket;
    // Bare ranks that are linked to each other, as in a torus, are nodes.
    const bool joins_bare_ranks =
        graph_.is_rank(way.from) && graph_.is_rank(way.to) && !topology_.devices[way.from].node;
    return exit.is_in(Scope::host) && !joins_bare_ranks;
  }

  void gather_from(Rank first) {
    const int node = static_cast<int>(survey_.nodes.size());
    members_.assign(1, first);
    inner_ways_.clear();
    outer_ways_.clear();
    last_node_[first] = node;
    for (std::size_t next = 0; next < members_.size();) {
      const DeviceId from = members_[next++];
      for (const Exit& exit : graph_.to_ranks(from)) follow(from, exit, node);
      for (const Exit& exit : graph_.to_forwarders(from)) follow(from, exit, node);
    }
    std::ranges::sort(members_);
  }

  void follow(DeviceId from, const Exit& exit, int node) {
    const Link& link = topology_.links[graph_.links_of(exit.arc).front()];
    const Way way{from, exit.to, as_speed(graph_.width_of(exit.grade)), link.kind};
    if (!stays_inside(way, exit)) return outer_ways_.push_back(way);
    if (graph_.is_rank(way.to) && (!is_in_group_[way.to] || circles_[way.to] != circles_[members_.front()])) return;
    if (way.from < way.to) inner_ways_.push_back(way);
    if (std::exchange(last_node_[way.to], node) != node) members_.push_back(way.to);
  }

  void describe() {
    node_.gpus = static_cast<int>(std::ranges::lower_bound(members_, topology_.rank_count) - members_.begin());
    if (node_.gpus > most_gpus_in_a_node) {
      throw InputError{fmt::format("in '{}', {} GPUs are joined as one node, and the model of NCCL takes at most {}",
                                   topology_.name, node_.gpus, most_gpus_in_a_node)};
    }
    node_.vertices.clear();
    node_.edges.clear();
    for (const DeviceId id : members_) {
      vertex_of_[id] = static_cast<int>(node_.vertices.size());
      node_.vertices.push_back(vertex_for(id));
    }
    for (const Way& way : inner_ways_)
      node_.edges.push_back({vertex_of_[way.from], vertex_of_[way.to], way.speed, way.kind});
    for (const Way& way : outer_ways_) add_cable(way);
  }

  NodeGraph::Vertex vertex_for(DeviceId id) const {
    const Device& device = topology_.devices[id];
    NodeGraph::Vertex vertex{.kind = device.kind, .reduces = device.reduces};
    if (device.kind == DeviceKind::nic) vertex.is_listed = nic_filter_.admits(device.name);
    if (device.kind != DeviceKind::rank) return vertex;
    if (!device.node) return {.slot = vertex_of_[id]};
    vertex.host = *device.node - topology_.devices[members_.front()].node.value_or(0);
    while (vertex.slot < id && topology_.devices[id - vertex.slot - 1].node == device.node) ++vertex.slot;
    return vertex;
  }

  /// The cables of a NIC add up. Any other device gets a NIC as fast as its fastest.
  void add_cable(const Way& way) {
    const bool is_nic = topology_.devices[way.from].kind == DeviceKind::nic;
    const bool has_its_nic = members_.back() == way.from && node_.vertices.back().kind == DeviceKind::nic;
    if (!is_nic && !has_its_nic) {
      node_.edges.push_back({vertex_of_[way.from], static_cast<int>(members_.size()), 0, LinkKind::plain});
      node_.vertices.push_back({.kind = DeviceKind::nic});
      members_.push_back(way.from);
    }
    NodeGraph::Vertex& nic = is_nic ? node_.vertices[vertex_of_[way.from]] : node_.vertices.back();
    nic.cable = is_nic ? nic.cable + way.speed : std::max(nic.cable, way.speed);
    nic.cable_kind = way.kind;
    nic.reduces = nic.reduces || topology_.devices[way.to].reduces;
    if (!is_nic) node_.edges.back().speed = nic.cable;
  }

  const ArcGraph& graph_;
  const Topology& topology_;
  std::span<const Rank> group_;
  std::span<const int> circles_;
  const NicFilter& nic_filter_;
  std::vector<bool> is_in_group_;
  std::vector<int> last_node_;  ///< By device. Nodes that NCCL keeps apart may share switches and NICs.
  std::vector<int> vertex_of_;  ///< By device, in its last node.
  Survey survey_;

  // The node in hand.
  std::vector<DeviceId> members_;
  std::vector<Way> inner_ways_;
  std::vector<Way> outer_ways_;  ///< Those of one device are together.
  NodeGraph node_;
};

}  // namespace

Speed as_speed(Bandwidth rate) { return std::llround(std::clamp(rate.value() / 1e6, 1.0, 1e12)); }

int Survey::gpu_of(Rank rank) const {
  const std::span<const Rank> ranks = ranks_of(node_of[rank]);
  return static_cast<int>(std::ranges::lower_bound(ranks, rank) - ranks.begin());
}

Survey survey_nodes(const ArcGraph& graph, std::span<const Rank> group, std::span<const int> circles,
                    const NicFilter& nic_filter) {
  return Surveyor{graph, group, circles, nic_filter}.run();
}

}  // namespace collsim::nccl
