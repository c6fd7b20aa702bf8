#include "sim/formats/topologies/node/nics.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/text.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

using Nic = NodeSketch::Nic;

Distance distance_between(const NodeSketch& node, int gpu, const Nic& nic) {
  if (nic.on_gpu) return *nic.on_gpu == gpu ? Distance::one_switch : Distance::cpus;
  int a = node.gpus[gpu].uplink.bridge;
  int b = nic.uplink.bridge;
  if (a == b && !node.is_cpu(a)) return Distance::one_switch;
  while (a != b && a != no_bridge && b != no_bridge) {
    int& later = a > b ? a : b;
    later = node.bridges[later].bridge;
  }
  if (a != b) return Distance::cpus;
  return node.is_cpu(a) ? Distance::one_cpu : Distance::switches;
}

/// Each goes beside a GPU, under a PCIe switch that is added if the GPU has none.
void add_nics(NodeSketch& node, int count) {
  for (int i = 0; i < count; ++i) {
    const int gpu = i * static_cast<int>(node.gpus.size()) / count;
    Nic& nic = node.nics.emplace_back(Nic{fmt::format("nic{}", i)});
    if (node.has_ports_on_gpus) {
      nic.on_gpu = gpu;
      continue;
    }
    Uplink& uplink = node.gpus[gpu].uplink;
    if (node.is_cpu(uplink.bridge)) uplink.bridge = node.add_bridge(uplink);
    nic.uplink.bridge = uplink.bridge;
  }
}

/// Sockets are the last resort, and a NIC of under half the speed of its neighbours is for management.
std::vector<int> nearest_nics(const NodeSketch& node, int gpu) {
  const auto standing = [&](int index) {
    const Nic& nic = node.nics[index];
    return std::tuple{nic.network == LinkKind::tcp, nic.is_virtual, distance_between(node, gpu, nic)};
  };
  const auto speed = [&](int index) { return node.nics[index].speed.value_or(Bandwidth{}); };
  std::vector<int> nics(node.nics.size());
  std::iota(nics.begin(), nics.end(), 0);
  const auto best = standing(std::ranges::min(nics, {}, standing));
  std::erase_if(nics, [&](int index) { return standing(index) != best; });
  const Bandwidth fastest = speed(std::ranges::max(nics, std::less{}, speed));
  std::erase_if(nics, [&](int index) { return speed(index) < fastest / 2; });
  return nics;
}

void add_once(int nic, std::vector<int>& chosen) {
  if (std::ranges::count(chosen, nic) == 0) chosen.push_back(nic);
}

std::vector<int> nics_named(const NodeSketch& node, const Given& names) {
  std::vector<int> chosen;
  for (const std::string_view name : words_of(names.text, ", ")) {
    add_once(static_cast<int>(&row_named(node.nics, nic_name(name), "NIC", names.where) - node.nics.data()), chosen);
  }
  if (chosen.empty()) refuse_unknown("NIC", names.text, names_in(node.nics), names.where);
  return chosen;
}

/// Fewer than the usual ones are spread evenly among them; more take in the others, in order.
std::vector<int> nics_counted(const NodeSketch& node, std::vector<int> usual, const Given& given) {
  const std::int64_t count = parse_integer(given.text, 1, std::ssize(node.nics), "the number of NICs", given.where);
  for (int nic = 0; std::ssize(usual) < count; ++nic) add_once(nic, usual);
  std::vector<int> chosen;
  for (std::int64_t i = 0; i < count; ++i) chosen.push_back(usual[i * std::ssize(usual) / count]);
  return chosen;
}

int add_unseen_nics(NodeSketch& node, bool is_networked, Import& import) {
  int count = is_networked || node.has_ports_on_gpus ? static_cast<int>(node.gpus.size()) : 0;
  if (is_networked && !node.has_ports_on_gpus)
    import.require("nics", std::to_string(count), "the number of NICs in a node");
  if (const std::optional<Given> given = import.given("nics")) {
    count = static_cast<int>(parse_integer(given->text, 1, most_devices_in_node, "the number of NICs", given->where));
  }
  add_nics(node, count);
  return count;
}

}  // namespace

int choose_nics(NodeSketch& node, bool is_networked, Import& import) {
  if (node.nics.empty()) return add_unseen_nics(node, is_networked, import);
  std::vector<int> order;
  for (int gpu = 0; gpu < std::ssize(node.gpus); ++gpu) {
    for (const int nic : nearest_nics(node, gpu)) add_once(nic, order);
  }
  if (const std::optional<Given> given = import.given("nics")) {
    order = number_in(given->text) ? nics_counted(node, order, *given) : nics_named(node, *given);
  }
  const std::size_t chosen = order.size();
  for (int nic = 0; nic < std::ssize(node.nics); ++nic) add_once(nic, order);
  const std::vector<Nic> listed = std::exchange(node.nics, {});
  for (const int nic : order) node.nics.push_back(listed[nic]);

  if (is_networked && chosen < node.nics.size()) {
    const std::vector<std::string_view> names = names_in(std::span{node.nics}.first(chosen));
    import.assume("nics", fmt::to_string(fmt::join(names, ",")), "which NICs are on the fabric");
  }
  return static_cast<int>(chosen);
}

void check_nics(const NodeSketch& node, int chosen, Import& import) {
  if (node.has_ports_on_gpus || chosen == 0) return;
  const std::span<const Nic> used = std::span{node.nics}.first(chosen);
  for (int gpu = 0; gpu < std::ssize(node.gpus); ++gpu) {
    Distance nearest = Distance::cpus;
    for (const Nic& nic : used) nearest = std::min(nearest, distance_between(node, gpu, nic));
    const bool is_on_pcie = node.gpus[gpu].uplink.kind == LinkKind::pcie;  // On a Grace, the CPU is the short way.
    if (nearest == Distance::one_cpu && is_on_pcie)
      import.remark("GPUs whose nearest NIC is across the CPU", node.gpus[gpu].name);
    if (nearest == Distance::cpus) import.remark("GPUs whose nearest NIC is on another CPU", node.gpus[gpu].name);
  }
  Bandwidth fastest;
  for (const Nic& nic : used) fastest = std::max(fastest, nic.speed.value_or(fastest));
  for (const Nic& nic : used) {
    if (nic.speed && *nic.speed < fastest) {
      import.remark("NICs slower than the others", fmt::format("{} ({})", nic.name, readable(*nic.speed)));
    }
    if (nic.speed && nic.uplink.speed && *nic.uplink.speed < *nic.speed) {
      import.remark("NICs with a PCIe link slower than their port",
                    fmt::format("{} ({})", nic.name, readable(*nic.uplink.speed)));
    }
    if (nic.network == LinkKind::tcp) {
      import.remark("NICs that NCCL reaches by TCP sockets, with no RDMA", nic.name);
    } else if (nic.lacks_gpu_direct) {
      import.remark("NICs with no GPUDirect RDMA", nic.name);
    }
  }
  for (const Nic& nic : std::span{node.nics}.subspan(chosen)) import.remark("NICs left off the fabric", nic.name);
}

}  // namespace collsim::importing
