// The devices and links that a group's traffic can use.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/bounds/query.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"

namespace collsim::bounding {

/// The members of the group come first, in its order; then the rest, from the lowest up.
using Vertex = std::int32_t;

/// For each vertex, the number of the part that it is in.
using Parts = std::vector<int>;
/// The two parts of a cut.
constexpr int outside = 0;
constexpr int inside = 1;

/// An arc, seen from the vertex that it leaves. Its reverse has the same capacity and latency.
struct Edge {
  Vertex to = 0;
  ArcId arc = 0;
  Bandwidth capacity;
};

class Graph {
 public:
  Graph(const Network& network, const BoundQuery& query);

  const Network& network() const { return network_; }
  int size() const { return static_cast<int>(devices_.size()); }
  int member_count() const { return member_count_; }
  /// The steps that one pass over the graph takes, which is what the searches' budgets count.
  std::int64_t work() const { return size() + std::ssize(edges_); }

  DeviceId device(Vertex vertex) const { return devices_[vertex]; }
  bool is_member(Vertex vertex) const { return vertex < member_count_; }
  /// Hops from the nearest rank.
  int height(Vertex vertex) const { return heights_[vertex]; }
  /// The vertices that may copy and add: the members, then any switches that may.
  std::span<const Vertex> actors() const { return actors_; }

  std::span<const Edge> edges(Vertex from) const {
    return {edges_.data() + starts_[from], edges_.data() + starts_[from + 1]};
  }
  /// The narrowest of `scale_up`, `host` and `fabric` that holds an edge.
  Scope scope(const Edge& edge) const { return scopes_[&edge - edges_.data()]; }

  /// Calls `visit(from, edge)` for one direction of each link.
  template <typename Visit>
  void for_each_link(const Visit& visit) const {
    for (Vertex from = 0; from < size(); ++from) {
      for (const Edge& edge : edges(from)) {
        if (from < edge.to) visit(from, edge);
      }
    }
  }

  /// Calls `visit(edge)` for each edge that leaves the inside of a cut.
  template <typename Visit>
  void for_each_leaving(const Parts& cut, const Visit& visit) const {
    for (Vertex from = 0; from < size(); ++from) {
      if (cut[from] != inside) continue;
      for (const Edge& edge : edges(from)) {
        if (cut[edge.to] != inside) visit(edge);
      }
    }
  }

  /// The same in both directions.
  Bandwidth capacity_across(const Parts& cut) const;
  std::vector<int> hops_from(Vertex source) const;

 private:
  const Network& network_;
  int member_count_;
  std::vector<DeviceId> devices_;
  std::vector<int> heights_;
  std::vector<Vertex> actors_;
  std::vector<std::int32_t> starts_{0};
  std::vector<Edge> edges_;
  std::vector<Scope> scopes_;
};

}  // namespace collsim::bounding
