// A folded Clos network of any depth: what one switch, leaves and spines, fat trees and rails all are.
#pragma once

#include <string_view>
#include <vector>

#include "sim/topology/cable.h"
#include "sim/topology/fabric/fabric.h"

namespace collsim {

/// A tier of switches above the leaves. Each leaf is a pod, and each tier joins the pods below into larger ones.
struct ClosTier {
  int pods_joined = 1;  ///< Into one; the last may get fewer.
  int parents = 1;      ///< Of each switch below. The switches in the same place of each joined pod share them.
  int cables = 1;       ///< To each parent.
  Cable cable;
};

struct Clos {
  Hosts hosts;
  Cable host_cable;
  int ports_per_leaf = 1;
  /// With rails, a unit of `ports_per_leaf` nodes has a leaf for each port of a node. Without, ports fill the leaves
  /// in order.
  bool rails = false;
  bool reduces = false;  ///< Whether its switches can multicast and sum.
  std::vector<ClosTier> tiers;
  std::string_view leaf_name = "leaf";

  int leaves() const {
    return rails ? divide_up(hosts.nodes, ports_per_leaf) * hosts.ports_per_node
                 : divide_up(hosts.ports(), ports_per_leaf);
  }
};

}  // namespace collsim
