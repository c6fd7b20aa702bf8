#include "sim/analysis/check/link_filters.h"

#include <utility>

namespace collsim::checking {
namespace {

bool is_switch(const Topology& topology, DeviceId device) {
  return topology.devices[device].kind == DeviceKind::network_switch;
}

}  // namespace

bool is_between_gpus(const Topology& /*topology*/, const Link& link) { return is_scale_up(link.kind); }

bool is_uplink(const Topology& topology, const Link& link) {
  return is_switch(topology, link.a) && is_switch(topology, link.b);
}

bool is_cable(const Topology& topology, const Link& link) {
  return is_switch(topology, link.a) != is_switch(topology, link.b);
}

LinkFilter links_at(std::set<DeviceId> devices) {
  return [devices = std::move(devices)](const Topology& /*topology*/, const Link& link) {
    return devices.contains(link.a) || devices.contains(link.b);
  };
}

LinkFilter both(const LinkFilter& first, const LinkFilter& second) {
  return [=](const Topology& topology, const Link& link) { return first(topology, link) && second(topology, link); };
}

}  // namespace collsim::checking
