// A topology as text: to load again, to draw, or to read.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/units.h"
#include "sim/topology/faults.h"
#include "sim/topology/topology.h"

namespace collsim {

/// The explicit form, which loads back to an equal topology.
void write_yaml(const Topology& topology, std::ostream& out);
/// One item of `likely`.
std::string yaml_of(const LikelyRange& range);

/// A Graphviz graph, with a box round each node. Cut parts are dashed and red, degraded links orange.
void write_dot(const Topology& topology, std::ostream& out);

/// A numbered device goes by its name, such as "gpu" for "node3/gpu0" and "leaf" for "leaf7"; any other by its kind.
std::string_view role_of(const Device& device);

/// Links that are alike, and join the same two sorts of device.
struct LinkGroup {
  std::string tier;  ///< Such as "gpu - nvswitch" or "leaf - spine".
  LinkKind kind = LinkKind::plain;
  std::int64_t count = 0;  ///< Of cables.
  Bandwidth bandwidth;     ///< Of one cable.
  Duration latency;
};

struct DegradedLink {
  std::string name;  ///< "A:B".
  double health = 1;
};

/// The counts leave out what is cut.
struct TopologySummary {
  std::string name;
  int ranks = 0;
  int nodes = 0;  ///< 0 if the file does not group its devices into nodes.
  int nics = 0;
  int switches = 0;  ///< Of the network, not those inside a node.
  int nvswitches = 0;
  int pcie_switches = 0;
  int cpus = 0;
  int reducing_switches = 0;           ///< Of the switches and NVSwitches, those that can multicast and sum.
  std::int64_t links = 0;              ///< Cables: a link with `count: 2` is two.
  std::vector<LinkGroup> link_groups;  ///< In the order of their first links.
  std::vector<std::string> cut;        ///< As `--cut` takes them: devices, then the links "A:B" between the others.
  std::vector<DegradedLink> degraded;
  FaultSpecs other_faults;
};

TopologySummary summarise(const Topology& topology);

}  // namespace collsim
