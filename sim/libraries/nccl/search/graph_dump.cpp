#include "sim/libraries/nccl/search/graph_dump.h"

#include <algorithm>

namespace collsim::nccl {
namespace {

using Device = GraphFile::Device;

GraphFile::Channel channel_of(Route route, const NodePaths& paths, const NodeGraph& node, bool uses_network) {
  // NCCL reads every GPU and both NICs even where only the head counts.
  for (int gpu = 0; gpu < node.gpus; ++gpu) {
    if (std::ranges::count(route.gpus, gpu) == 0) route.gpus.push_back(gpu);
  }
  GraphFile::Channel channel;
  for (const int gpu : route.gpus) {
    const NodeGraph::Vertex& vertex = node.vertices[gpu];
    channel.gpus.push_back(static_cast<Device>(vertex.host) << GraphFile::host_bit | static_cast<Device>(vertex.slot));
  }
  if (!uses_network) return channel;
  channel.entry = route.entry == no_nic ? paths.own_nic(route.gpus.front(), 0) : route.entry;
  channel.exit = route.exit == no_nic ? *channel.entry : static_cast<Device>(route.exit);
  return channel;
}

int cross_nic_of(Exits exits) {
  if (exits == Exits::entry) return 0;
  return exits == Exits::swapped ? 2 : 1;
}

}  // namespace

GraphFile graph_file_of(const NodePlan& plan, const NodeGraph& node, bool uses_network) {
  GraphFile file;
  for (const Algorithm algorithm :
       {Algorithm::ring, Algorithm::tree, Algorithm::collnet_chain, Algorithm::nvls, Algorithm::collnet_direct}) {
    const Graph& graph = plan.graph_of(algorithm);
    if (graph.routes.empty()) continue;
    GraphFile::Graph& written = file.graphs[algorithm];
    written = {.is_plain_tree = graph.terms.figure == Figure::plain_tree,
               .cross_nic = cross_nic_of(graph.terms.exits),
               .speed_inside = as_bandwidth(graph.terms.speed_inside),
               .speed_outside = as_bandwidth(graph.terms.speed_outside),
               .path_inside = graph.terms.worst_inside,
               .path_outside = uses_network ? graph.terms.worst_outside : PathType::pix};
    for (const Route& route : graph.routes)
      written.channels.push_back(channel_of(route, plan.paths, node, uses_network));
  }
  return file;
}

}  // namespace collsim::nccl
