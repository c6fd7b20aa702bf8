#include "sim/topology/rack.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "sim/topology/yaml/fields.h"

namespace collsim {

PartCount Rack::parts(int all_nodes, int ranks_per_node) const {
  return {std::int64_t{nvswitches} * divide_up(all_nodes, nodes),
          std::int64_t{nvswitches} * all_nodes * ranks_per_node};
}

Rack read_rack(const yaml::Value* description) {
  if (description == nullptr) return {};
  const yaml::Fields fields{*description,
                            {"nodes", "nvswitches", "nvswitches_reduce", "bandwidth", "latency", "kind", "count"}};
  Rack rack{.nodes = yaml::read_count(fields.required("nodes"), most_ranks),
            .nvswitches = yaml::read_count(fields.required("nvswitches"), most_devices_in_node),
            .nvswitches_reduce = fields.flag("nvswitches_reduce"),
            .cable = read_cable(fields)};
  if (fields.find("kind") == nullptr) rack.cable.kind = LinkKind::nvlink;
  if (const yaml::Value* count = fields.find("count")) rack.cables = yaml::read_count(*count, most_cables);
  return rack;
}

void add_rack(const Rack& rack, int number, std::span<const Rank> ranks, Topology& topology) {
  std::vector<DeviceId> group;
  for (int i = 0; i < rack.nvswitches; ++i) {
    group.push_back(static_cast<DeviceId>(topology.devices.size()));
    topology.devices.push_back({.name = fmt::format("rack{}/nvswitch{}", number, i),
                                .kind = DeviceKind::nvswitch,
                                .reduces = rack.nvswitches_reduce});
  }
  for (const Rank rank : ranks) {
    for (const DeviceId nvswitch : group) topology.links.push_back(rack.cable.between(rank, nvswitch, rack.cables));
  }
  if (group.size() > 1) topology.striped.push_back(std::move(group));
}

void add_racks(const Rack& rack, int ranks_per_node, Topology& topology) {
  if (rack.nvswitches == 0) return;
  const int ranks_per_rack = rack.nodes * ranks_per_node;
  for (Rank first = 0; first < topology.rank_count; first += ranks_per_rack) {
    std::vector<Rank> ranks(std::min(ranks_per_rack, topology.rank_count - first));
    std::iota(ranks.begin(), ranks.end(), first);
    add_rack(rack, first / ranks_per_rack, ranks, topology);
  }
}

}  // namespace collsim
