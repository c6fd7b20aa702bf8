#include "sim/libraries/nccl/search/wiring.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace collsim::nccl {
namespace {

const Path standing_still{PathType::loc, std::numeric_limits<Speed>::max()};

bool is_switch(DeviceKind kind) {
  return kind != DeviceKind::rank && kind != DeviceKind::nic && kind != DeviceKind::cpu;
}

std::vector<int> pcie_switches_under(const NodeGraph& node, int cpu) {
  std::vector<int> switches;
  for (const NodeGraph::Edge& edge : node.edges) {
    const int other = edge.a == cpu ? edge.b : edge.a;
    if ((edge.a == cpu || edge.b == cpu) && node.vertices[other].kind == DeviceKind::pcie_switch)
      switches.push_back(other);
  }
  std::ranges::sort(switches);
  return switches;
}

PathType type_of_hop(DeviceKind from, DeviceKind to) {
  if (from == DeviceKind::cpu && to == DeviceKind::cpu) return PathType::sys;
  if (from == DeviceKind::cpu || to == DeviceKind::cpu) return PathType::phb;
  return is_switch(from) && is_switch(to) ? PathType::pxb : PathType::pix;
}

}  // namespace

Path reversed(Path path) {
  std::ranges::reverse(path.lanes);
  for (int& lane : path.lanes) lane ^= 1;
  return path;
}

Path joined(Path first, int via, const Path& second) {
  first.lanes.insert(first.lanes.end(), second.lanes.begin(), second.lanes.end());
  return {std::max(first.type, second.type), std::min(first.speed, second.speed), std::move(first.lanes), via};
}

Wiring::Wiring(const NodeGraph& node, const Machine& machine) : lanes_from_(node.vertices.size()) {
  for (const NodeGraph::Vertex& vertex : node.vertices) kinds_.push_back(vertex.kind);
  const std::vector<int> stand_ins = merge_switches(node, machine);
  for (const NodeGraph::Edge& edge : node.edges) {
    const int a = stand_ins[edge.a];
    const int b = stand_ins[edge.b];
    // The parts of a PCIe switch have one link to their CPU between them.
    const bool is_repeat = (a != edge.a || b != edge.b) && !is_scale_up(edge.kind) && lane_between(a, b, false);
    if (a != b && !is_repeat) add_link(a, b, machine.speed_of(edge), edge.kind);
  }
}

std::vector<int> Wiring::merge_switches(const NodeGraph& node, const Machine& machine) {
  std::vector<int> stand_ins(kinds_.size());
  std::iota(stand_ins.begin(), stand_ins.end(), 0);
  for (const NodeGraph::Edge& edge : node.edges) {
    if (!is_scale_up(edge.kind) || edge.a >= node.gpus || !is_switch(kinds_[edge.b])) continue;
    if (nvswitch_ == no_vertex) nvswitch_ = edge.b;
    stand_ins[edge.b] = nvswitch_;
    nvswitch_reduces_ = nvswitch_reduces_ && node.vertices[edge.b].reduces;
  }
  for (int cpu = 0; cpu < std::ssize(kinds_) && machine.pcie_switches_per_cpu; ++cpu) {
    if (kinds_[cpu] != DeviceKind::cpu) continue;
    const std::vector<int> parts = pcie_switches_under(node, cpu);
    const std::size_t parts_of_one =
        (parts.size() + *machine.pcie_switches_per_cpu - 1) / *machine.pcie_switches_per_cpu;
    for (std::size_t i = 0; i < parts.size(); ++i) stand_ins[parts[i]] = parts[i - i % parts_of_one];
  }
  return stand_ins;
}

void Wiring::add_link(int a, int b, Speed speed, LinkKind kind) {
  if (const std::optional<int> lane = lane_between(a, b, is_scale_up(kind))) {
    lanes_[*lane].speed += speed;
    lanes_[*lane ^ 1].speed += speed;
    return;
  }
  for (const auto& [from, to] : {std::pair{a, b}, {b, a}}) {
    lanes_from_[from].push_back(static_cast<int>(lanes_.size()));
    lanes_.push_back({to, speed, kind});
  }
}

Path Wiring::add_cable(Speed speed) {
  lanes_.insert(lanes_.end(), 2, {no_vertex, speed});
  return extended(standing_still, static_cast<int>(lanes_.size()) - 2);
}

/// NVLink to a CPU, as on POWER9, takes the place of PCIe.
bool Wiring::is_nvlink_lane(int lane) const {
  return is_scale_up(lanes_[lane].kind) && kinds_[lanes_[lane].to] != DeviceKind::cpu &&
         kinds_[lanes_[lane ^ 1].to] != DeviceKind::cpu;
}

std::optional<int> Wiring::lane_between(int from, int to, bool is_nvlink) const {
  for (const int lane : lanes_from_[from]) {
    if (lanes_[lane].to == to && is_nvlink_lane(lane) == is_nvlink) return lane;
  }
  return std::nullopt;
}

Path Wiring::extended(Path path, int lane) const {
  path.lanes.push_back(lane);
  path.speed = std::min(path.speed, lanes_[lane].speed);
  return path;
}

Path Wiring::by_nvlink(int gpu, int peer) const {
  if (gpu == peer) return standing_still;
  const Path start{PathType::nvl, standing_still.speed};
  if (const std::optional<int> direct = lane_between(gpu, peer, true)) return extended(start, *direct);
  const std::optional<int> up = lane_between(gpu, nvswitch_, true);
  const std::optional<int> peer_up = lane_between(peer, nvswitch_, true);
  return up && peer_up ? extended(extended(start, *up), *peer_up ^ 1) : Path{};
}

std::vector<Path> Wiring::by_pcie(int from) const {
  std::vector<Path> paths(kinds_.size());
  paths[from] = standing_still;
  std::vector<int> queue{from};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int at = queue[next];
    if (at != from && (kinds_[at] == DeviceKind::rank || kinds_[at] == DeviceKind::nic)) continue;
    for (const int lane : lanes_from_[at]) {
      if (is_nvlink_lane(lane)) continue;
      const int to = lanes_[lane].to;
      Path path = extended(paths[at], lane);
      path.type = std::max(path.type, type_of_hop(kinds_[at], kinds_[to]));
      if (!paths[to].exists()) queue.push_back(to);
      if (!paths[to].exists() || (path.lanes.size() == paths[to].lanes.size() && path.speed > paths[to].speed)) {
        paths[to] = std::move(path);
      }
    }
  }
  return paths;
}

Speed Wiring::total_speed(int gpu, bool is_nvlink) const {
  Speed total = 0;
  for (const int lane : lanes_from_[gpu]) total += is_nvlink_lane(lane) == is_nvlink ? lanes_[lane].speed : 0;
  return total;
}

Speed Wiring::nvswitch_speed(int gpu) const {
  const std::optional<int> lane = lane_between(gpu, nvswitch_, true);
  return lane ? lanes_[*lane].speed : 0;
}

}  // namespace collsim::nccl
