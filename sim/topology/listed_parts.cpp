#include "sim/topology/listed_parts.h"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "sim/topology/cable.h"
#include "sim/topology/device_names.h"
#include "sim/topology/faults.h"
#include "sim/topology/kinds.h"
#include "sim/topology/size_limits.h"

namespace collsim {
namespace {

/// A name that the file gives to a device.
struct Naming {
  DeviceId device = 0;
  const yaml::Value* name = nullptr;
};

DeviceId add_device(DeviceKind kind, Topology& topology) {
  topology.devices.push_back({.kind = kind});
  return static_cast<DeviceId>(topology.devices.size()) - 1;
}

/// An entry with `rank` describes a rank; any other adds a device.
DeviceId device_described(const yaml::Fields& fields, Topology& topology) {
  const yaml::Value* kind_given = fields.find("kind");
  const yaml::Value* rank = fields.find("rank");
  DeviceKind kind = rank == nullptr ? DeviceKind::network_switch : DeviceKind::rank;
  if (kind_given != nullptr) kind = yaml::read_choice(*kind_given, device_kinds, "kind of device");
  if (kind == DeviceKind::rank) return yaml::read_integer(fields.required("rank"), 0, topology.rank_count - 1, "rank");
  if (rank != nullptr) throw InputError{rank->key.where(), "only a device of the kind 'rank' has a rank's number"};
  return add_device(kind, topology);
}

bool read_reduces(const yaml::Fields& fields, DeviceKind kind) {
  const bool reduces = fields.flag("reduces");
  if (reduces && kind != DeviceKind::network_switch && kind != DeviceKind::nvswitch) {
    throw InputError{fields.required("reduces").key.where(), "'reduces' is for the kinds 'switch' and 'nvswitch'"};
  }
  return reduces;
}

std::vector<Naming> add_devices(const yaml::Fields& file, Topology& topology) {
  std::vector<Naming> namings;
  std::vector<bool> described(topology.rank_count);
  for (const yaml::Value& entry : file.items("devices")) {
    const yaml::Fields fields{entry, {"name", "kind", "rank", "node", "cut", "reduces"}};
    const DeviceId id = device_described(fields, topology);
    if (id < topology.rank_count) {
      if (described[id]) throw InputError{entry.where(), fmt::format("rank {} is described twice", id)};
      described[id] = true;
    }
    Device& device = topology.devices[id];
    if (device.name.empty() || fields.find("name") != nullptr) namings.push_back({id, &fields.required("name")});
    if (const yaml::Value* node = fields.find("node")) device.node = yaml::read_integer(*node, 0, most_devices, "node");
    device.cut = fields.flag("cut");
    device.reduces = read_reduces(fields, device.kind);
  }
  for (const yaml::Value& name : file.items("switches")) {
    namings.push_back({add_device(DeviceKind::network_switch, topology), &name});
  }
  for (const Naming& naming : namings) topology.devices[naming.device].name = naming.name->text();
  return namings;
}

void check_names(const std::vector<Naming>& namings, const Topology& topology, const DeviceNames& names) {
  for (const auto& [device, value] : namings) {
    const std::string& name = value->text();
    if (name.empty()) throw InputError{value->where(), "a device's name can't be empty"};
    if (name.find_first_not_of("0123456789") == std::string::npos &&
        (device >= topology.rank_count || name != std::to_string(device))) {
      throw InputError{value->where(), fmt::format("'{0}' would be a rank's number; use a name like s{0}", name)};
    }
  }
  if (namings.empty()) return;
  for (DeviceId id = 0; id < std::ssize(topology.devices); ++id) {
    const DeviceId first = *names.find(topology.devices[id].name);
    if (first == id) continue;
    auto culprit = std::ranges::find(namings, id, &Naming::device);
    if (culprit == namings.end()) culprit = std::ranges::find(namings, first, &Naming::device);
    throw InputError{culprit->name->where(), fmt::format("two devices are named '{}'", topology.devices[first].name)};
  }
}

Link read_link(const yaml::Value& entry, const DeviceNames& names) {
  const yaml::Fields fields{entry, {"between", "bandwidth", "latency", "count", "kind", "health", "cut"}};
  const std::span<const yaml::Value> ends = read_ends(fields);
  const DeviceId a = names.device(ends[0].text(), ends[0].where());
  const DeviceId b = names.device(ends[1].text(), ends[1].where());
  if (a == b) throw InputError{ends[1].where(), fmt::format("a link can't join '{}' to itself", ends[1].text())};
  Link link = read_cable(fields).between(a, b);
  if (const yaml::Value* count = fields.find("count")) link.count = yaml::read_count(*count, most_cables);
  if (const yaml::Value* health = fields.find("health")) link.health = parse_health(health->text(), health->where());
  link.cut = fields.flag("cut");
  return link;
}

void add_striped_groups(std::span<const yaml::Value> groups, const DeviceNames& names, Topology& topology) {
  std::vector<bool> grouped(topology.devices.size());
  for (const std::vector<DeviceId>& group : topology.striped) {
    for (const DeviceId member : group) grouped[member] = true;
  }
  for (const yaml::Value& group : groups) {
    if (group.items().empty()) throw InputError{group.where(), "a striped group needs switches, like [nvs0, nvs1]"};
    topology.striped.emplace_back();
    for (const yaml::Value& name : group.items()) {
      const DeviceId member = names.device(name.text(), name.where());
      if (member < topology.rank_count) {
        throw InputError{name.where(), fmt::format("'{}' is a rank; only switches can be striped", name.text())};
      }
      if (grouped[member])
        throw InputError{name.where(), fmt::format("'{}' is already in a striped group", name.text())};
      grouped[member] = true;
      topology.striped.back().push_back(member);
    }
  }
}

std::vector<int> read_addresses(const yaml::Value& list, int ranks) {
  if (std::ssize(list.items()) != ranks) {
    throw InputError{list.where(), fmt::format("there are {} addresses; give one for each of the {} ranks",
                                               list.items().size(), ranks)};
  }
  std::vector<int> addresses;
  for (const yaml::Value& item : list.items()) {
    addresses.push_back(yaml::read_integer(item, 0, std::numeric_limits<int>::max(), "address"));
  }
  return addresses;
}

}  // namespace

void add_listed_parts(const yaml::Fields& file, Topology& topology) {
  if (const yaml::Value* addresses = file.find("addresses")) {
    topology.addresses = read_addresses(*addresses, topology.rank_count);
  }
  const std::span<const yaml::Value> links = file.items("links");
  const std::span<const yaml::Value> striped = file.items("striped");
  const std::int64_t new_devices =
      std::ssize(file.items("switches")) + std::ranges::count_if(file.items("devices"), [](const yaml::Value& entry) {
        return entry.find("rank") == nullptr;
      });
  make_room(topology, {new_devices, std::ssize(links)}, file.where());

  const std::vector<Naming> namings = add_devices(file, topology);
  // A generated topology is spared the index of its names.
  if (!namings.empty() || !links.empty() || !striped.empty()) {
    const DeviceNames names{topology};
    check_names(namings, topology, names);
    for (const yaml::Value& entry : links) topology.links.push_back(read_link(entry, names));
    add_striped_groups(striped, names, topology);
  }
  for (Link& link : topology.links) link.cut = link.cut || topology.devices[link.a].cut || topology.devices[link.b].cut;
}

}  // namespace collsim
