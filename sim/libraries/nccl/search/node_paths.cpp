#include "sim/libraries/nccl/search/node_paths.h"

#include <algorithm>
#include <map>
#include <utility>

namespace collsim::nccl {
namespace {

bool is_nearer(const Path& a, const Path& b) { return std::pair{a.type, -a.speed} < std::pair{b.type, -b.speed}; }

/// A plugin, such as EFA's, comes before the built-in verbs, and so escapes their variables.
bool needs_sockets(const NodeGraph::Vertex& nic, const Environment& environment) {
  if (nic.cable_kind == LinkKind::tcp || environment.net_is_socket) return true;
  return nic.cable_kind != LinkKind::efa && (environment.ib_disable || !nic.is_listed);
}

/// Sockets are the last resort.
std::vector<NodePaths::Nic> usable_nics(const NodeGraph& node, const Environment& environment) {
  std::vector<NodePaths::Nic> nics;
  for (int vertex = 0; vertex < std::ssize(node.vertices); ++vertex) {
    const NodeGraph::Vertex& nic = node.vertices[vertex];
    if (nic.cable > 0) nics.push_back({vertex, nic.cable, needs_sockets(nic, environment)});
  }
  if (!std::ranges::all_of(nics, &NodePaths::Nic::is_socket)) {
    std::erase_if(nics, [](const NodePaths::Nic& nic) { return nic.is_socket; });
  }
  return nics;
}

class PathFinder {
 public:
  PathFinder(NodePaths& paths, const NodeGraph& node, const Environment& environment)
      : paths_{paths}, node_{node}, environment_{environment}, by_pcie_(node.vertices.size()) {
    for (int vertex = 0; vertex < std::ssize(node.vertices); ++vertex) {
      if (vertex < node.gpus || is_cpu(vertex)) by_pcie_[vertex] = paths.wiring.by_pcie(vertex);
    }
  }

  void run() {
    for (int gpu = 0; gpu < node_.gpus; ++gpu) paths_.gpus[gpu].cpu = nearest_cpu(gpu);
    for (int gpu = 0; gpu < node_.gpus; ++gpu) {
      for (int peer = 0; peer < node_.gpus; ++peer) paths_.gpus[gpu].peers.push_back(connect(gpu, peer));
    }
    if (paths_.nics.empty()) return;
    for (int nic = 0; nic < paths_.nic_count(); ++nic) {
      const Path cable = paths_.wiring.add_cable(paths_.nics[nic].speed);
      for (int gpu = 0; gpu < node_.gpus; ++gpu) paths_.gpus[gpu].nics.push_back(reach(gpu, nic, cable));
    }
    share_out_nics();
    if (environment_.allows_pxn()) add_relays();
  }

 private:
  bool is_cpu(int vertex) const { return node_.vertices[vertex].kind == DeviceKind::cpu; }

  int nearest_cpu(int gpu) const {
    int nearest = no_vertex;
    for (int vertex = 0; vertex < std::ssize(node_.vertices); ++vertex) {
      const Path& path = by_pcie_[gpu][vertex];
      if (is_cpu(vertex) && path.exists() && (nearest == no_vertex || is_nearer(path, by_pcie_[gpu][nearest])))
        nearest = vertex;
    }
    return nearest;
  }

  Path through_host_memory(int gpu, int cpu, int to) const {
    return cpu == no_vertex ? by_pcie_[gpu][to] : joined(by_pcie_[gpu][cpu], cpu, by_pcie_[cpu][to]);
  }

  Path wired_path(int gpu, int peer) const {
    Path best = paths_.wiring.by_nvlink(gpu, peer);
    if (best.exists()) return best;
    for (int between = 0; between < node_.gpus; ++between) {
      const Path first = paths_.wiring.by_nvlink(gpu, between);
      if (first.lanes.size() != 1) continue;
      const Path second = paths_.wiring.by_nvlink(between, peer);
      if (second.lanes.size() != 1 || std::min(first.speed, second.speed) <= best.speed) continue;
      best = joined(first, between, second);
      best.type = PathType::nvb;
    }
    return best.exists() ? best : by_pcie_[gpu][peer];
  }

  PathType worst_direct_path() const {
    if (environment_.p2p_disable) return PathType::loc;
    const bool is_small_amd_host = paths_.machine.cpu_vendor == CpuVendor::amd && node_.gpus <= 2;
    return environment_.p2p_level.value_or(is_small_amd_host ? PathType::sys : PathType::pxb);
  }

  NodePaths::Peer connect(int gpu, int peer) const {
    const Path wired = wired_path(gpu, peer);
    if (!wired.exists()) return {};
    if (wired.type <= worst_direct_path())
      return {wired, wired.type <= PathType::nvb ? Transport::nvlink : Transport::pcie};
    if (environment_.shm_disable) return {{}, Transport::rdma};
    Path staged = through_host_memory(gpu, paths_.gpus[peer].cpu, peer);
    // A file that shows no way to host memory leaves only the link that it does show.
    if (!staged.exists()) staged = {PathType::phb, wired.speed, wired.lanes};
    return {staged, Transport::host_memory};
  }

  /// A Grace's GPUs hang on C2C links, which topologies have as plain ones.
  bool starts_on_c2c(const Path& path) const {
    return paths_.machine.cpu_vendor == CpuVendor::arm && path.type == PathType::phb &&
           paths_.wiring.lanes()[path.lanes.front()].kind == LinkKind::plain;
  }

  bool nic_may_read(int gpu) const {
    return environment_.net_gdr_read.value_or(paths_.machine.compute_capability >= 80 || node_.gpus == 1 ||
                                              paths_.wiring.nvlink_speed(gpu) > 0);
  }

  NodePaths::Access reach(int gpu, int nic, const Path& cable) const {
    const int vertex = paths_.nics[nic].vertex;
    NodePaths::Access access{.wired = by_pcie_[gpu][vertex]};
    if (!access.wired.exists()) return access;
    if (starts_on_c2c(access.wired)) access.wired.type = PathType::p2c;
    access.receives_direct = !paths_.nics[nic].is_socket && access.wired.type <= environment_.net_gdr_level;
    access.sends_direct = access.receives_direct && nic_may_read(gpu);
    const Path inside = access.receives_direct ? access.wired : through_host_memory(gpu, paths_.gpus[gpu].cpu, vertex);
    access.out = joined(inside, no_vertex, cable);
    access.in = reversed(access.out);
    return access;
  }

  std::vector<int> nearest_nics(int gpu) const {
    std::vector<int> nearest{0};
    for (int nic = 1; nic < paths_.nic_count(); ++nic) {
      const Path& path = paths_.access(gpu, nic).wired;
      const Path& best = paths_.access(gpu, nearest.front()).wired;
      if (is_nearer(best, path)) continue;
      if (is_nearer(path, best)) nearest.clear();
      nearest.push_back(nic);
    }
    return nearest;
  }

  void share_out_nics() {
    std::map<std::pair<PathType, std::vector<int>>, std::vector<int>> sharers;
    for (int gpu = 0; gpu < node_.gpus; ++gpu) {
      const std::vector<int>& nearest = paths_.gpus[gpu].nearest_nics = nearest_nics(gpu);
      sharers[{paths_.access(gpu, nearest.front()).wired.type, nearest}].push_back(gpu);
    }
    // The nearest come first, and so become the owners.
    for (const auto& [key, gpus] : sharers) {
      const auto& [type, nics] = key;
      for (std::size_t i = 0; i < std::max(gpus.size(), nics.size()); ++i) {
        const int gpu = gpus[i % gpus.size()];
        const int nic = nics[i % nics.size()];
        paths_.gpus[gpu].own_nics.push_back(nic);
        if (paths_.nics[nic].owner == no_vertex && type != PathType::none) paths_.nics[nic].owner = gpu;
      }
    }
  }

  /// PXN serves sends only.
  void add_relays() {
    for (int gpu = 0; gpu < node_.gpus; ++gpu) {
      for (int nic = 0; nic < paths_.nic_count(); ++nic) {
        const int owner = paths_.nics[nic].owner;
        if (!paths_.can_relay(gpu, nic) || node_.vertices[owner].host != node_.vertices[gpu].host) continue;
        Path& out = paths_.gpus[gpu].nics[nic].out;
        const Path& onward = paths_.access(owner, nic).out;
        if (out.type <= PathType::p2c && out.speed >= onward.speed) continue;
        out = joined(paths_.between(gpu, owner), owner, onward);
        out.type = PathType::pxn;
      }
    }
  }

  NodePaths& paths_;
  const NodeGraph& node_;
  const Environment& environment_;
  std::vector<std::vector<Path>> by_pcie_;  ///< From each GPU and CPU.
};

}  // namespace

NodePaths::NodePaths(const NodeGraph& node, const Machine& found, const Environment& environment)
    : machine{found}, wiring{node, found}, gpus(node.gpus), nics{usable_nics(node, environment)} {
  PathFinder{*this, node, environment}.run();
}

bool NodePaths::can_relay(int gpu, int nic) const {
  const int owner = nics[nic].owner;
  return owner != no_vertex && between(gpu, owner).type == PathType::nvl &&
         access(owner, nic).out.type <= PathType::p2c;
}

bool NodePaths::has_nvswitch() const {
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    if (wiring.nvswitch_speed(gpu) == 0) return false;
  }
  return true;
}

bool NodePaths::is_all_nvlink() const {
  return std::ranges::all_of(gpus, [](const Gpu& gpu) {
    return std::ranges::all_of(gpu.peers, [](const Peer& peer) { return peer.path.type <= PathType::nvb; });
  });
}

}  // namespace collsim::nccl
