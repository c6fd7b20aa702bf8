#include "sim/libraries/nccl/search/nodes.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/routing/components.h"

namespace collsim::nccl {
namespace {

/// Hosts of one NVLink domain have no memory in common, so without NVLink they are nodes of their own.
std::vector<int> circles_of_hosts(const Topology& topology, const Environment& environment) {
  std::vector<int> circles(topology.rank_count);
  if (environment.mnnvl_enable && !environment.p2p_disable && environment.p2p_level != PathType::loc) return circles;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) circles[rank] = topology.devices[rank].node.value_or(0);
  return circles;
}

/// Without host memory, a node is what has direct access.
std::vector<int> circles_of_direct_access(const Survey& survey, const Machine& machine,
                                          const Environment& environment) {
  std::vector<NodePaths> kinds;
  for (const NodeGraph& kind : survey.kinds) kinds.emplace_back(kind, machine, environment);
  Components components(static_cast<int>(survey.node_of.size()));
  std::vector<Rank> ranks;
  for (int node = 0; node < std::ssize(survey.nodes); ++node) {
    const NodePaths& paths = kinds[survey.nodes[node].kind];
    for (int gpu = 0; gpu < paths.gpu_count(); ++gpu) {
      ranks.push_back(survey.device(node, gpu));
      for (int peer = 0; peer < gpu; ++peer) {
        if (paths.between(gpu, peer).exists()) components.join(ranks.back(), survey.device(node, peer));
      }
    }
  }
  const Lists<Rank> parts = components.split(ranks);
  std::vector<int> circles(survey.node_of.size());
  for (int part = 0; part < parts.size(); ++part) {
    for (const Rank rank : parts[part]) circles[rank] = part;
  }
  return circles;
}

/// Generators give a network only to what NVLink does not join.
std::string_view way_to_a_network(const Environment& environment) {
  if (!environment.mnnvl_enable) {
    return "NCCL_MNNVL_ENABLE=0 makes a node of each host, and a lone rack is built with no network; add --set "
           "nodes_per_rack=1, which joins the hosts by their NICs, or drop the variable";
  }
  return "add one, undo a cut, or drop any setting that splits a node (NCCL_SHM_DISABLE, NCCL_P2P_DISABLE)";
}

constexpr std::string_view names_of_nics = "nic0 is mlx5_0, and so on, and a name has no `+` or `_dma`";

void check_nic_names(const Topology& topology, const Survey& survey, Environment& environment) {
  const NicFilter& filter = environment.ib_hca;
  if (filter.entries.empty()) return;
  std::vector<std::string_view> nics;
  for (const DeviceId id : survey.devices) {
    if (topology.devices[id].kind == DeviceKind::nic) nics.push_back(topology.devices[id].name);
  }
  const auto is_admitted = [&](std::string_view nic) { return filter.admits(nic); };
  const auto is_split = [&](std::string_view nic) { return is_admitted(nic) && filter.share_admitted(nic) < 1; };
  if (const auto split = std::ranges::find_if(nics, is_split); split != nics.end()) {
    environment.warnings.push_back(fmt::format(
        "NCCL_IB_HCA admits only part of '{}', which is timed whole; use a dump made under that variable", *split));
  }
  // A list from a real machine often has gaps for its storage NICs, and would then leave out some of a scenario's.
  if (filter.excludes || std::ranges::all_of(nics, is_admitted) || std::ranges::none_of(nics, is_admitted)) return;
  if (const std::vector<std::string> strangers = filter.unmatched(nics); !strangers.empty()) {
    environment.warnings.push_back(fmt::format("'{}' has no NIC for {} in NCCL_IB_HCA, which leaves others out; {}",
                                               topology.name, fmt::join(strangers, ", "), names_of_nics));
  }
}

}  // namespace

Nodes::Nodes(const ArcGraph& graph, std::span<const Rank> group, Environment& environment)
    : environment_{&environment},
      survey_{survey_nodes(graph, group, circles_of_hosts(graph.topology(), environment), environment.ib_hca)} {
  const Machine machine = identify_machine(graph.topology().hardware, survey_.kinds.front(), environment.warnings);
  if (environment.shm_disable) {
    survey_ = survey_nodes(graph, group, circles_of_direct_access(survey_, machine, environment), environment.ib_hca);
  }
  for (const NodeGraph& kind : survey_.kinds) plans_.emplace_back(kind, machine, environment, size());
  if (size() == 1) return;
  check_nic_names(graph.topology(), survey_, environment);
  check_nics(graph.topology(), environment.warnings);
}

void Nodes::check_nics(const Topology& topology, std::vector<std::string>& warnings) const {
  bool has_warned = false;
  for (int node = 0; node < size(); ++node) {
    const std::vector<NodePaths::Nic>& nics = plan_of(node).paths.nics;
    const std::string& name = topology.devices[survey_.device(node, 0)].name;
    if (nics.empty()) {
      throw InputError{
          fmt::format("in '{}', NCCL sees {} nodes, and that of '{}' has no NIC with a link to a network; {}",
                      topology.name, size(), name, way_to_a_network(*environment_))};
    }
    const auto is_listed = [&](const NodePaths::Nic& nic) { return graph_of(node).vertices[nic.vertex].is_listed; };
    if (has_warned || !nics.front().is_socket || std::ranges::any_of(nics, is_listed)) continue;
    warnings.push_back(
        fmt::format("NCCL_IB_HCA admits no NIC beside '{}', so NCCL falls back to sockets; {}", name, names_of_nics));
    has_warned = true;
  }
}

DeviceId Nodes::device_or_none(int node, int vertex) const {
  return vertex == no_vertex ? no_device : survey_.device(node, vertex);
}

DeviceId Nodes::nic_device(int node, int nic) const {
  return nic == no_nic ? no_device : survey_.device(node, plan_of(node).paths.nics[nic].vertex);
}

Nodes::Place Nodes::place_of(Rank rank) const { return {survey_.node_of[rank], survey_.gpu_of(rank)}; }

bool Nodes::needs_network(Place from, Place to) const {
  const NodePaths& paths = plan_of(from.node).paths;
  if (from.node == to.node && paths.gpus[from.gpu].peers[to.gpu].transport != Transport::rdma) return false;
  if (paths.nics.empty()) {
    throw InputError{fmt::format("under NCCL_SHM_DISABLE=1, ranks {} and {} need a network, and their node has none",
                                 survey_.device(from.node, from.gpu), survey_.device(to.node, to.gpu))};
  }
  return true;
}

int Nodes::nic_at(Place place, DeviceId device) const {
  const NodePaths& paths = plan_of(place.node).paths;
  if (device == no_device) return paths.own_nic(place.gpu, 0);
  for (int nic = 0; nic < paths.nic_count(); ++nic) {
    if (nic_device(place.node, nic) == device) return nic;
  }
  throw std::logic_error{"a hop names a NIC that its node does not use"};
}

Hop Nodes::local_hop(Place from, Place to) const {
  const NodePaths::Peer& peer = plan_of(from.node).paths.gpus[from.gpu].peers[to.gpu];
  return {survey_.device(from.node, from.gpu), survey_.device(to.node, to.gpu), peer.transport,
          device_or_none(from.node, peer.path.via)};
}

NetworkEnd Nodes::end_at(Place place, int nic, bool gpu_direct) const {
  const NodePaths& paths = plan_of(place.node).paths;
  return {.nic = nic_device(place.node, nic),
          .gpu_direct = gpu_direct,
          .cpu = gpu_direct ? no_device : device_or_none(place.node, paths.gpus[place.gpu].cpu),
          .kind = graph_of(place.node).vertices[paths.nics[nic].vertex].cable_kind};
}

Hop Nodes::network_hop(Place from, int relay, int out_nic, Place to, int in_nic) const {
  const NodePaths& here = plan_of(from.node).paths;
  const NodePaths& there = plan_of(to.node).paths;
  const bool is_socket = here.nics[out_nic].is_socket || there.nics[in_nic].is_socket;
  const Place sender{from.node, relay == no_vertex ? from.gpu : relay};
  Hop hop{.from = survey_.device(from.node, from.gpu),
          .to = survey_.device(to.node, to.gpu),
          .transport = is_socket ? Transport::socket : Transport::rdma,
          .out = end_at(sender, out_nic, !is_socket && here.access(sender.gpu, out_nic).sends_direct),
          .in = end_at(to, in_nic, !is_socket && there.access(to.gpu, in_nic).receives_direct)};
  hop.out.relay = device_or_none(from.node, relay);
  return hop;
}

Hop Nodes::hop(Rank from, Rank to, DeviceId out_nic, DeviceId in_nic) const {
  const Place source = place_of(from);
  const Place target = place_of(to);
  if (!needs_network(source, target)) return local_hop(source, target);
  const int nic = nic_at(source, out_nic);
  return network_hop(source, plan_of(source.node).paths.access(source.gpu, nic).out.via, nic, target,
                     nic_at(target, in_nic));
}

/// The GPU of the sender's host that has the receiver's slot, or else the sender.
int Nodes::gpu_on_rail_of(Place from, Place to) const {
  const NodeGraph& node = graph_of(from.node);
  const int slot = graph_of(to.node).vertices[to.gpu].slot;
  for (int gpu = 0; gpu < node.gpus; ++gpu) {
    if (node.vertices[gpu].slot == slot && node.vertices[gpu].host == node.vertices[from.gpu].host) return gpu;
  }
  return from.gpu;
}

Hop Nodes::p2p_hop(Rank from, Rank to, int channel) const {
  const Place source = place_of(from);
  const Place target = place_of(to);
  if (!needs_network(source, target)) return local_hop(source, target);
  const NodePaths& paths = plan_of(source.node).paths;
  const int in_nic = plan_of(target.node).paths.own_nic(target.gpu, channel);
  const int rail_nic = paths.own_nic(gpu_on_rail_of(source, target), channel);
  const PxnLevel level = environment_->allows_pxn() ? environment_->p2p_pxn_level : PxnLevel::never;
  if (level == PxnLevel::always && paths.can_relay(source.gpu, rail_nic)) {
    return network_hop(source, paths.nics[rail_nic].owner, rail_nic, target, in_nic);
  }
  const bool is_rail_near = level != PxnLevel::never && paths.access(source.gpu, rail_nic).out.type <= PathType::pxn;
  const int nic =
      is_rail_near || environment_->cross_nic == CrossNic::never ? rail_nic : paths.own_nic(source.gpu, channel);
  return network_hop(source, level == PxnLevel::never ? no_vertex : paths.access(source.gpu, nic).out.via, nic, target,
                     in_nic);
}

}  // namespace collsim::nccl
