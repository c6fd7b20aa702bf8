// One attempt of NCCL's search: packs routes of a given speed into a node, depth first (src/graph/search.cc).
#pragma once

#include <cstdint>
#include <vector>

#include "sim/libraries/nccl/search/node_paths.h"

namespace collsim::nccl {

enum class Figure : std::uint8_t { ring, balanced_tree, plain_tree };

/// Which NIC a ring may leave by.
enum class Exits : std::uint8_t {
  entry,    ///< The one that it came in by.
  swapped,  ///< Any, if the next route has the same two the other way round.
  any,
};

struct Route {
  std::vector<int> gpus;
  int entry = no_nic;
  int exit = no_nic;
};

struct Terms {
  Figure figure = Figure::ring;
  bool uses_network = false;
  int least_routes = 1;
  int most_routes = 1;
  Speed speed_inside = 0;
  Speed speed_outside = 0;
  PathType worst_inside = PathType::loc;
  PathType worst_outside = PathType::loc;
  Exits exits = Exits::entry;
  bool routes_are_alike = false;
};

/// Routes through a node, and the terms on which they were found.
struct Graph {
  Terms terms;
  std::vector<Route> routes;
  int hops = 0;

  int size() const { return static_cast<int>(routes.size()); }
  Speed total_speed() const { return size() * terms.speed_inside; }
};

/// The steps that one attempt may take. They are enough to lay every route twice, and to turn back a few thousand
/// times.
int step_budget(const NodePaths& paths, const Terms& terms);

/// Replaces `best` with any packing that is faster, or as fast with fewer hops. Returns the steps taken.
int pack_routes(const NodePaths& paths, const Terms& terms, Graph& best);

}  // namespace collsim::nccl
