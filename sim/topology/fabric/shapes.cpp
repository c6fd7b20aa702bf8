#include "sim/topology/fabric/shapes.h"

#include <array>
#include <string_view>

#include <fmt/format.h>

#include "sim/core/names.h"

namespace collsim {
namespace {

struct FabricShape {
  std::string_view name;
  FabricPlan (*plan)(const yaml::Value&, const Hosts&);
  std::int64_t (*ports)(const yaml::Value&, int ports_per_node) = nullptr;
};

constexpr std::array<FabricShape, 10> shapes{{{"one-switch", plan_one_switch},
                                              {"full-mesh", plan_full_mesh},
                                              {"leaf-spine", plan_leaf_spine, leaf_spine_ports},
                                              {"fat-tree", plan_fat_tree},
                                              {"rail-optimised", plan_rails},
                                              {"torus", plan_torus, lattice_ports},
                                              {"grid", plan_grid, lattice_ports},
                                              {"ring", plan_ring},
                                              {"hypercube", plan_hypercube, hypercube_ports},
                                              {"dragonfly", plan_dragonfly, dragonfly_ports}}};

const FabricShape& shape_of(const yaml::Value& description) {
  const yaml::Value* shape = description.find("shape");
  if (shape == nullptr) {
    throw InputError{description.where(),
                     fmt::format("'shape' is missing; choose one of: {}", fmt::join(names_in(shapes), ", "))};
  }
  const bool is_american = same_name(shape->text(), "rail-optimized");
  return row_named(shapes, is_american ? "rail-optimised" : shape->text(), "shape of fabric", shape->where());
}

}  // namespace

FabricPlan plan_fabric(const yaml::Value& description, const Hosts& hosts) {
  return shape_of(description).plan(description, hosts);
}

std::optional<std::int64_t> ports_fixed_by(const yaml::Value& description, int ports_per_node) {
  const FabricShape& shape = shape_of(description);
  return shape.ports == nullptr ? std::nullopt : std::optional{shape.ports(description, ports_per_node)};
}

}  // namespace collsim
