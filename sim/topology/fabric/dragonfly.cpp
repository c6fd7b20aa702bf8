// A dragonfly (Kim, Dally, Scott and Abts, 2008): a full mesh of groups, each of which is a full mesh of switches.
#include <fmt/core.h>

#include "sim/topology/cable.h"
#include "sim/topology/fabric/shapes.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

struct Dragonfly {
  int groups = 1;
  int switches_per_group = 1;
  int ports_per_switch = 1;
  int global_links = 1;  ///< Of each switch.
  Cable host;
  Cable local;
  Cable global;
  bool reduces = false;

  std::int64_t switches() const { return std::int64_t{groups} * switches_per_group; }
  std::int64_t global_links_of_group() const { return std::int64_t{switches_per_group} * global_links; }
  /// Every pair of groups gets as many, and the ports left over stay empty.
  std::int64_t links_between_groups() const { return groups == 1 ? 0 : global_links_of_group() / (groups - 1); }

  /// A group deals its global links out to the groups after it in turn, starting from its first switch.
  DeviceId switch_toward(int group, int other, int round) const {
    const int link = round * (groups - 1) + (other - group + groups) % groups - 1;
    return group * switches_per_group + link / global_links;
  }
};

Dragonfly read_dragonfly(const yaml::Value& description) {
  const yaml::Fields fields{description,
                            {"shape", "groups", "switches_per_group", "ports_per_switch", "global_links", "bandwidth",
                             "latency", "kind", "local", "global", "reduces"}};
  Dragonfly fly{.groups = yaml::read_count(fields.required("groups"), most_ranks),
                .switches_per_group = yaml::read_count(fields.required("switches_per_group"), most_cables),
                .ports_per_switch = yaml::read_count(fields.required("ports_per_switch"), most_cables),
                .global_links = yaml::read_count(fields.required("global_links"), most_cables),
                .host = read_cable(fields),
                .reduces = fields.flag("reduces")};
  fly.local = changed_cable(fly.host, fields.find("local"));
  fly.global = changed_cable(fly.local, fields.find("global"));
  if (fly.groups > fly.global_links_of_group() + 1) {
    throw InputError{
        fields.required("groups").where(),
        fmt::format("there are {} groups, but {} switches with {} global links each can join only {}; "
                    "lower groups, or raise switches_per_group or global_links",
                    fly.groups, fly.switches_per_group, fly.global_links, fly.global_links_of_group() + 1)};
  }
  return fly;
}

void link_inside_groups(const Dragonfly& fly, DeviceId first, Topology& topology) {
  for (int from = 0; from < fly.switches(); ++from) {
    for (int to = from + 1; to % fly.switches_per_group != 0; ++to) {
      topology.links.push_back(fly.local.between(first + from, first + to));
    }
  }
}

void link_groups(const Dragonfly& fly, DeviceId first, Topology& topology) {
  for (int round = 0; round < fly.links_between_groups(); ++round) {
    for (int from = 0; from < fly.groups; ++from) {
      for (int to = from + 1; to < fly.groups; ++to) {
        topology.links.push_back(
            fly.global.between(first + fly.switch_toward(from, to, round), first + fly.switch_toward(to, from, round)));
      }
    }
  }
}

}  // namespace

std::int64_t dragonfly_ports(const yaml::Value& description, int /*ports_per_node*/) {
  const Dragonfly fly = read_dragonfly(description);
  return fly.switches() * fly.ports_per_switch;
}

FabricPlan plan_dragonfly(const yaml::Value& description, const Hosts& hosts) {
  const Dragonfly fly = read_dragonfly(description);
  const std::int64_t local_links = fly.switches() * (fly.switches_per_group - 1) / 2;
  const std::int64_t global_links = fly.links_between_groups() * fly.groups * (fly.groups - 1) / 2;
  const auto build = [fly](Topology& topology, std::span<const DeviceId> ports) {
    const DeviceId first = add_switches(topology, "switch", fly.switches(), fly.reduces);
    for (int port = 0; port < std::ssize(ports); ++port) {
      topology.links.push_back(fly.host.between(ports[port], first + port / fly.ports_per_switch));
    }
    link_inside_groups(fly, first, topology);
    link_groups(fly, first, topology);
  };
  return {{fly.switches(), hosts.ports() + local_links + global_links}, build};
}

}  // namespace collsim
