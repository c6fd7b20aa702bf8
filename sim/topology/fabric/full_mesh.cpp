// Port k of each node has a link to port k of every other node.
#include "sim/topology/cable.h"
#include "sim/topology/fabric/shapes.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {

FabricPlan plan_full_mesh(const yaml::Value& description, const Hosts& hosts) {
  const Cable cable = read_cable({description, {"shape", "bandwidth", "latency", "kind"}});
  const auto build = [cable, stride = hosts.ports_per_node](Topology& topology, std::span<const DeviceId> ports) {
    for (std::size_t from = 0; from < ports.size(); ++from) {
      for (std::size_t to = from + stride; to < ports.size(); to += stride) {
        topology.links.push_back(cable.between(ports[from], ports[to]));
      }
    }
  };
  return {{.links = std::int64_t{hosts.ports()} * (hosts.nodes - 1) / 2}, build};
}

}  // namespace collsim
