#include "sim/topology/node.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/topology/cable.h"
#include "sim/topology/size_limits.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

constexpr std::size_t most_links_in_node = 1 << 20;

struct Family {
  std::string_view key;   ///< That counts them.
  std::string_view name;  ///< Of them all; with a number, of one.
  DeviceKind kind;
};

constexpr std::array<Family, 5> families{{{"gpus", "gpu", DeviceKind::rank},
                                          {"nvswitches", "nvswitch", DeviceKind::nvswitch},
                                          {"pcie_switches", "pcie", DeviceKind::pcie_switch},
                                          {"cpus", "cpu", DeviceKind::cpu},
                                          {"nics", "nic", DeviceKind::nic}}};

std::vector<DeviceId> devices_of_kind(const Topology& node, DeviceKind kind) {
  std::vector<DeviceId> ids;
  for (DeviceId id = 0; id < std::ssize(node.devices); ++id) {
    if (node.devices[id].kind == kind) ids.push_back(id);
  }
  return ids;
}

std::set<DeviceId> neighbours_of_kind(const Topology& node, DeviceId device, DeviceKind kind) {
  std::set<DeviceId> ids;
  for (const Link& link : node.links) {
    if (link.a == device && node.devices[link.b].kind == kind) ids.insert(link.b);
    if (link.b == device && node.devices[link.a].kind == kind) ids.insert(link.a);
  }
  return ids;
}

/// A list of counts gives the layouts in which the machine is built: the first that has a device for each NIC is taken,
/// or else the last.
int read_device_count(const yaml::Value* count, int nics) {
  if (count == nullptr) return 0;
  if (count->shape != yaml::Shape::list || count->items().empty())
    return yaml::read_count(*count, most_devices_in_node);
  int chosen = 0;
  for (const yaml::Value& item : count->items()) {
    const int offered = yaml::read_count(item, most_devices_in_node);
    if (chosen == 0 || chosen < nics) chosen = offered;
  }
  return chosen;
}

void add_devices(const yaml::Fields& fields, Topology& node) {
  node.rank_count = yaml::read_count(fields.required("gpus"), most_devices_in_node);
  const yaml::Value* nic_count = fields.find("nics");
  const int nics = nic_count == nullptr ? 0 : yaml::read_count(*nic_count, most_devices_in_node);
  for (const Family& family : families) {
    const int count = read_device_count(fields.find(family.key), nics);
    for (int i = 0; i < count; ++i) node.devices.push_back({fmt::format("{}{}", family.name, i), family.kind});
  }
}

/// `gpu` is every GPU, and `gpu3` is one.
std::vector<DeviceId> read_devices(const yaml::Value& name, const Topology& node) {
  std::vector<Named<std::vector<DeviceId>>> choices;
  for (const Family& family : families) {
    std::vector<DeviceId> members = devices_of_kind(node, family.kind);
    if (!members.empty()) choices.push_back({family.name, std::move(members)});
  }
  for (DeviceId id = 0; id < std::ssize(node.devices); ++id) choices.push_back({node.devices[id].name, {id}});
  return yaml::read_choice(name, choices, "device of the node");
}

/// The cables to each of the `targets` devices at the far end: one number for all, or a list.
std::vector<int> read_counts(const yaml::Fields& rule, std::size_t targets) {
  const yaml::Value* count = rule.find("count");
  std::vector<int> counts;
  if (count == nullptr || count->shape != yaml::Shape::list) {
    counts.assign(targets, count == nullptr ? 1 : yaml::read_count(*count, most_cables));
    return counts;
  }
  for (const yaml::Value& item : count->items()) counts.push_back(yaml::read_count(item, most_cables));
  if (counts.size() != targets) {
    throw InputError{
        count->where(),
        fmt::format("'count' lists {} numbers; give one, or one for each of the {} devices", counts.size(), targets)};
  }
  return counts;
}

/// `between: [a, b]` joins every a to every b.
void join_all(const yaml::Value& description, Topology& node) {
  const yaml::Fields rule{description, {"between", "bandwidth", "latency", "count", "kind"}};
  const std::span<const yaml::Value> ends = read_ends(rule);
  const std::vector<DeviceId> sources = read_devices(ends[0], node);
  const std::vector<DeviceId> targets = read_devices(ends[1], node);
  const bool is_mesh = sources == targets;
  if (is_mesh && same_name(ends[0].text(), node.devices[sources[0]].name)) {
    throw InputError{ends[1].where(), fmt::format("a link can't join '{}' to itself", ends[1].text())};
  }
  const Cable cable = read_cable(rule);
  const std::vector<int> counts = read_counts(rule, targets.size());
  for (const DeviceId source : sources) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (is_mesh ? source < targets[i] : source != targets[i]) {
        node.links.push_back(cable.between(source, targets[i], counts[i]));
      }
    }
  }
}

/// `spread: a, over: b` hangs each a on one b, evenly and in order.
void spread(const yaml::Value& description, Topology& node) {
  const yaml::Fields rule{description, {"spread", "over", "bandwidth", "latency", "count", "kind"}};
  const std::vector<DeviceId> sources = read_devices(rule.required("spread"), node);
  const std::vector<DeviceId> targets = read_devices(rule.required("over"), node);
  const Cable cable = read_cable(rule);
  const std::vector<int> counts = read_counts(rule, targets.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::size_t target = i * targets.size() / sources.size();
    if (sources[i] == targets[target]) {
      throw InputError{rule.where(), fmt::format("a link can't join '{}' to itself", node.devices[sources[i]].name)};
    }
    node.links.push_back(cable.between(sources[i], targets[target], counts[target]));
  }
}

void apply_rule(const yaml::Value& rule, Topology& node) {
  if (rule.find("spread") != nullptr || rule.find("over") != nullptr) {
    spread(rule, node);
  } else {
    join_all(rule, node);
  }
  if (node.links.size() > most_links_in_node) {
    throw InputError{rule.where(), fmt::format("the node has more links than the limit of {}", most_links_in_node)};
  }
}

/// A list of rules, or a map that names them so that another file can change one. A name may stand for a list, too.
void add_links(const yaml::Value& links, Topology& node) {
  for (const yaml::Value& entry : links.shape == yaml::Shape::map ? links.entries() : links.items()) {
    if (entry.shape == yaml::Shape::null) continue;
    for (const yaml::Value& rule : entry.shape == yaml::Shape::list ? entry.items() : std::span{&entry, 1}) {
      apply_rule(rule, node);
    }
  }
}

void copy_devices(std::span<const Device> devices, int nodes, Topology& topology) {
  for (int copy = 0; copy < nodes; ++copy) {
    const std::string prefix = fmt::format("node{}/", copy);
    for (const Device& device : devices) {
      topology.devices.push_back({prefix + device.name, device.kind, copy, device.cut, device.reduces});
    }
  }
}

/// Where NICs hang on one device, each node lists a different one first. `destination` routing would otherwise send all
/// the nodes' traffic for a rank through the same leaf.
void rotate_nics(std::span<Link> links, int copy, const Topology& topology) {
  for (auto first = links.begin(); first != links.end();) {
    const DeviceId host = first->b;
    const auto last = std::find_if(first, links.end(), [&](const Link& link) {
      return link.b != host || topology.devices[link.a].kind != DeviceKind::nic;
    });
    if (last != first) std::rotate(first, first + copy % (last - first), last);
    first = std::max(last, first + 1);
  }
}

}  // namespace

Topology with_first_gpus(const Topology& whole, int used) {
  const auto is_idle_gpu = [&](DeviceId id) { return id >= used && id < whole.rank_count; };
  std::vector<bool> on_idle_gpu(whole.devices.size());
  std::vector<bool> on_other(whole.devices.size());
  for (const Link& link : whole.links) {
    (is_idle_gpu(link.b) ? on_idle_gpu : on_other)[link.a] = true;
    (is_idle_gpu(link.a) ? on_idle_gpu : on_other)[link.b] = true;
  }

  Topology node{.rank_count = used};
  std::vector<std::optional<DeviceId>> new_ids(whole.devices.size());
  for (DeviceId id = 0; id < std::ssize(whole.devices); ++id) {
    if (is_idle_gpu(id) || (whole.devices[id].kind == DeviceKind::nic && on_idle_gpu[id] && !on_other[id])) continue;
    new_ids[id] = std::ssize(node.devices);
    node.devices.push_back(whole.devices[id]);
  }
  for (Link link : whole.links) {
    if (!new_ids[link.a] || !new_ids[link.b]) continue;
    link.a = *new_ids[link.a];
    link.b = *new_ids[link.b];
    node.links.push_back(link);
  }
  return node;
}

Topology read_node(const yaml::Value& description) {
  const yaml::Fields fields{
      description, {"gpus", "gpus_used", "nvswitches", "nvswitches_reduce", "pcie_switches", "cpus", "nics", "links"}};
  Topology node;
  add_devices(fields, node);
  if (const yaml::Value* links = fields.find("links")) add_links(*links, node);
  if (const yaml::Value* used = fields.find("gpus_used")) {
    node = with_first_gpus(node, yaml::read_integer(*used, 1, node.rank_count, "the number of GPUs used in a node"));
  }
  stripe_nvswitches(node, fields.flag("nvswitches_reduce"));
  return node;
}

void stripe_nvswitches(Topology& node, bool reduce) {
  std::vector<DeviceId> nvswitches = devices_of_kind(node, DeviceKind::nvswitch);
  for (const DeviceId nvswitch : nvswitches) node.devices[nvswitch].reduces = reduce;
  if (nvswitches.size() > 1) node.striped.push_back(std::move(nvswitches));
}

void repeat_node(const Topology& node, int nodes, Topology& topology) {
  topology.rank_count = nodes * node.rank_count;
  copy_devices(std::span{node.devices}.first(node.rank_count), nodes, topology);
  copy_devices(std::span{node.devices}.subspan(node.rank_count), nodes, topology);
  for (int copy = 0; copy < nodes; ++copy) {
    for (Link link : node.links) {
      link.a = id_in_cluster(node, link.a, copy, nodes);
      link.b = id_in_cluster(node, link.b, copy, nodes);
      topology.links.push_back(link);
    }
    rotate_nics(std::span{topology.links}.last(node.links.size()), copy, topology);
    for (std::vector<DeviceId> group : node.striped) {
      for (DeviceId& member : group) member = id_in_cluster(node, member, copy, nodes);
      topology.striped.push_back(std::move(group));
    }
  }
}

std::vector<DeviceId> ports_of(const Topology& node) {
  const std::vector<DeviceId> nics = devices_of_kind(node, DeviceKind::nic);
  return nics.empty() ? devices_of_kind(node, DeviceKind::rank) : nics;
}

int ports_per_rank(const Topology& node, std::span<const DeviceId> ports) {
  std::set<DeviceId> reached{0};
  for (std::size_t before = 0; reached.size() > before;) {
    before = reached.size();
    std::set<DeviceId> nics;
    for (const DeviceId device : std::set{reached}) {
      nics.merge(neighbours_of_kind(node, device, DeviceKind::nic));
      reached.merge(neighbours_of_kind(node, device, DeviceKind::pcie_switch));
    }
    const auto nearest = std::ranges::count_if(ports, [&](DeviceId port) { return nics.contains(port); });
    if (nearest > 0) return static_cast<int>(nearest);
  }
  return 1;
}

DeviceId id_in_cluster(const Topology& node, DeviceId device, int copy, int nodes) {
  const int ranks = node.rank_count;
  const int others = static_cast<int>(node.devices.size()) - ranks;
  return device < ranks ? copy * ranks + device : nodes * ranks + copy * others + (device - ranks);
}

}  // namespace collsim
