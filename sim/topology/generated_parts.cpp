#include "sim/topology/generated_parts.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "sim/topology/fabric/shapes.h"
#include "sim/topology/node.h"
#include "sim/topology/rack.h"
#include "sim/topology/size_limits.h"

namespace collsim {
namespace {

struct NodeCount {
  std::int64_t nodes = 1;
  Location where;
};

/// From `ranks` or `nodes`, or else from a fabric whose keys fix its size.
NodeCount count_nodes(const yaml::Fields& file, int ports_per_node) {
  const bool has_node = file.find("node") != nullptr;
  if (const yaml::Value* misplaced = file.find(has_node ? "ranks" : "nodes")) {
    throw InputError{misplaced->key.where(), "give either 'ranks', or a 'node' and the number of 'nodes'"};
  }
  std::optional<NodeCount> given;
  if (const yaml::Value* value = file.find(has_node ? "nodes" : "ranks")) {
    given = {yaml::read_count(*value, most_ranks), value->where()};
  }

  const yaml::Value* fabric = file.find("fabric");
  if (const std::optional<std::int64_t> fixed =
          fabric == nullptr ? std::nullopt : ports_fixed_by(*fabric, ports_per_node)) {
    const std::int64_t ports = *fixed;
    NodeCount count = given.value_or(NodeCount{ports / ports_per_node, fabric->where()});
    if (count.nodes * ports_per_node == ports) return count;
    throw InputError{count.where, fmt::format("the fabric has {} ports, but {} are to be joined", ports,
                                              count.nodes * ports_per_node)};
  }
  if (given || has_node) return given.value_or(NodeCount{1, file.where()});
  throw InputError{file.where(), "the file needs 'ranks', a 'node', or a topology that it 'extends'"};
}

void add_bare_ranks(int ranks, Topology& topology) {
  topology.rank_count = ranks;
  for (Rank rank = 0; rank < ranks; ++rank) topology.devices.push_back({std::to_string(rank)});
}

}  // namespace

void add_generated_parts(const yaml::Fields& file, Topology& topology) {
  const yaml::Value* description = file.find("node");
  const Topology node = description == nullptr ? Topology{.rank_count = 1, .devices = {{}}} : read_node(*description);
  add_generated_parts(file, node, ports_of(node), topology);
}

void add_generated_parts(const yaml::Fields& file, const Topology& node, std::span<const DeviceId> node_ports,
                         Topology& topology) {
  const auto [nodes, where] = count_nodes(file, std::ssize(node_ports));
  if (nodes * node.rank_count > most_ranks) {
    throw InputError{where, fmt::format("this makes {} ranks; the limit is {}", nodes * node.rank_count, most_ranks)};
  }
  const Rack rack = read_rack(file.find("rack"));
  const Hosts hosts{static_cast<int>(nodes), node.rank_count, static_cast<int>(node_ports.size()),
                    ports_per_rank(node, node_ports), rack.nodes};
  const yaml::Value* fabric = file.find("fabric");
  const FabricPlan plan = fabric == nullptr ? FabricPlan{} : plan_fabric(*fabric, hosts);
  const PartCount in_nodes{nodes * std::ssize(node.devices), nodes * std::ssize(node.links)};
  make_room(topology, in_nodes + rack.parts(hosts.nodes, node.rank_count) + plan.parts, where);

  if (file.find("node") == nullptr) {
    add_bare_ranks(hosts.nodes, topology);
  } else {
    repeat_node(node, hosts.nodes, topology);
  }
  add_racks(rack, node.rank_count, topology);
  std::vector<DeviceId> ports;
  for (int copy = 0; copy < hosts.nodes; ++copy) {
    for (const DeviceId port : node_ports) ports.push_back(id_in_cluster(node, port, copy, hosts.nodes));
  }
  plan.build(topology, ports);
}

}  // namespace collsim
