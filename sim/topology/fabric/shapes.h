// One planner for each `shape` of fabric. Each reads its own keys. A new one also needs a row in shapes.cpp.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/topology/fabric/fabric.h"

namespace collsim {

/// By the description's `shape`.
FabricPlan plan_fabric(const yaml::Value& description, const Hosts& hosts);

/// The number of ports, for a shape whose own keys fix it.
std::optional<std::int64_t> ports_fixed_by(const yaml::Value& description, int ports_per_node);

FabricPlan plan_full_mesh(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_one_switch(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_leaf_spine(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_fat_tree(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_rails(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_torus(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_grid(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_ring(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_hypercube(const yaml::Value& description, const Hosts& hosts);
FabricPlan plan_dragonfly(const yaml::Value& description, const Hosts& hosts);

std::int64_t leaf_spine_ports(const yaml::Value& description, int ports_per_node);
std::int64_t lattice_ports(const yaml::Value& description, int ports_per_node);
std::int64_t hypercube_ports(const yaml::Value& description, int ports_per_node);
std::int64_t dragonfly_ports(const yaml::Value& description, int ports_per_node);

}  // namespace collsim
