#include "sim/libraries/nccl/search/graph_search.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include "sim/libraries/nccl/search/speeds.h"

namespace collsim::nccl {
namespace {

/// Once it has an answer, a search stops after the steps of this many full attempts.
constexpr int attempts_in_budget = 32;

class GraphSearch {
 public:
  GraphSearch(const NodePaths& paths, const Goal& goal)
      : paths_{paths},
        goal_{goal},
        speeds_{speeds_to_try(paths.machine.compute_capability, goal.uses_network)},
        terms_{goal.figure, goal.uses_network, goal.least_routes, goal.most_routes},
        steps_left_{attempts_in_budget * step_budget(paths, terms_)} {
    for (int gpu = 0; gpu < paths.gpu_count(); ++gpu) take_stock(gpu);
    if (types_inside_.empty()) types_inside_ = {PathType::loc};
    if (types_outside_.empty()) {
      types_outside_ = {PathType::loc};
    } else {
      // A path between GPUs may be no worse than the one to the NIC, so that limit rises through both.
      types_outside_.insert(types_inside_.lower_bound(*types_outside_.begin()), types_inside_.end());
    }
  }

  Graph run() {
    try_each_speed();
    if (!has_answer()) return fallback();
    double_fast_routes();
    raise_speeds();
    return best_;
  }

 private:
  void take_stock(int gpu) {
    gpu_speed_ = std::max({gpu_speed_, paths_.wiring.nvlink_speed(gpu), paths_.wiring.pcie_speed(gpu)});
    for (const NodePaths::Peer& peer : paths_.gpus[gpu].peers) {
      if (peer.path.exists() && peer.path.type != PathType::loc) types_inside_.insert(peer.path.type);
    }
    if (!goal_.uses_network) return;
    for (const NodePaths::Access& access : paths_.gpus[gpu].nics) {
      for (const Path* path : {&access.in, &access.out}) {
        if (path->exists()) types_outside_.insert(path->type);
      }
    }
  }

  /// A route must fit the best path of the sort that sets its speed.
  Speed fastest_path() const {
    Speed fastest = 0;
    for (int gpu = 0; gpu < paths_.gpu_count(); ++gpu) {
      if (goal_.uses_network) {
        for (const NodePaths::Access& access : paths_.gpus[gpu].nics) fastest = std::max(fastest, access.out.speed);
      } else {
        for (int peer = 0; peer < gpu; ++peer) fastest = std::max(fastest, paths_.between(gpu, peer).speed);
      }
    }
    return fastest;
  }

  bool has_answer() const { return best_.size() > 0; }

  bool is_done() const {
    return has_answer() && (best_.size() == goal_.most_routes || best_.total_speed() >= gpu_speed_ || steps_left_ < 0);
  }

  // The terms loosen from the innermost of these loops outward.
  void try_each_speed() {
    const Speed fastest = fastest_path();
    for (const Speed speed : speeds_) {
      if (is_done() || (has_answer() && speed * 100 <= best_.terms.speed_outside * 49)) return;
      if (speed > fastest) continue;
      terms_.speed_inside = terms_.speed_outside = speed;
      const bool may_cross = goal_.figure == Figure::ring && goal_.uses_network && paths_.nic_count() > 1;
      try_each_path_type(may_cross && goal_.cross_nic == CrossNic::always ? Exits::any : Exits::entry);
      if (may_cross && goal_.cross_nic == CrossNic::if_faster) try_each_path_type(Exits::swapped);
    }
  }

  /// No type is tried that is worse than the answer's, except that PXN is always worth a try.
  void try_each_path_type(Exits exits) {
    terms_.exits = exits;
    for (const PathType outside : types_outside_) {
      if (has_answer() && outside > std::max(best_.terms.worst_outside, PathType::pxn)) return;
      terms_.worst_outside = outside;
      for (const PathType inside : types_inside_) {
        const bool is_too_far =
            (goal_.uses_network && inside > outside) || (has_answer() && inside > best_.terms.worst_inside);
        if (is_too_far && inside != *types_inside_.begin()) break;
        terms_.worst_inside = inside;
        try_figure(goal_.figure);
        const bool may_be_plain = goal_.uses_network && paths_.machine.compute_capability >= 90;
        if (goal_.figure == Figure::balanced_tree && may_be_plain) try_figure(Figure::plain_tree);
      }
    }
  }

  void try_figure(Figure figure) {
    terms_.figure = figure;
    for (const bool routes_are_alike : {true, false}) {
      terms_.routes_are_alike = routes_are_alike;
      if (!is_done()) steps_left_ -= pack_routes(paths_, terms_, best_);
    }
  }

  /// One channel can't fill a fast route.
  void double_fast_routes() {
    const int routes = best_.size();
    Terms& terms = best_.terms;
    if (routes == goal_.most_routes || terms.speed_inside < 25'000) return;
    if (paths_.machine.compute_capability > 80 && terms.speed_inside < 50'000 && routes > 4) return;
    for (int i = 0; i < routes && best_.size() < goal_.most_routes; ++i) best_.routes.push_back(best_.routes[i]);
    terms.speed_inside /= 2;
    terms.speed_outside /= 2;
  }

  /// A tree gains from a speed inside of up to twice that outside.
  void raise_speeds() {
    const bool is_ring = goal_.figure == Figure::ring;
    const Speed enough = is_ring ? std::numeric_limits<Speed>::max() : 2 * best_.terms.speed_outside;
    raised(best_.terms.speed_inside, speeds_, enough, [&](Speed speed) {
      Terms terms = best_.terms;
      terms.least_routes = terms.most_routes = best_.size();
      terms.speed_inside = speed;
      if (is_ring) terms.speed_outside = speed;
      pack_routes(paths_, terms, best_);
      return best_.terms.speed_inside == speed;
    });
  }

  Graph fallback() const {
    Route route{std::vector<int>(paths_.gpus.size())};
    std::iota(route.gpus.begin(), route.gpus.end(), 0);
    if (goal_.uses_network) route.entry = route.exit = paths_.own_nic(0, 0);
    constexpr Speed crawl = 100;
    return {{goal_.figure, goal_.uses_network, 1, 1, crawl, crawl, PathType::sys, PathType::sys}, {route}};
  }

  const NodePaths& paths_;
  Goal goal_;
  std::span<const Speed> speeds_;
  Terms terms_;
  int steps_left_;
  Speed gpu_speed_ = 0;  ///< All the links of the best GPU.
  std::set<PathType> types_inside_;
  std::set<PathType> types_outside_;
  Graph best_;
};

/// The first two GPUs of a balanced tree share a NIC, which they can't where each has a port of its own.
bool can_balance_a_tree(const NodePaths& paths, bool uses_network) {
  if (!uses_network) return paths.gpu_count() > 1;
  for (int nic = 0; nic < paths.nic_count(); ++nic) {
    const auto reaches = [&](const NodePaths::Gpu& gpu) { return gpu.nics[nic].in.exists(); };
    if (std::ranges::count_if(paths.gpus, reaches) > 1) return true;
  }
  return false;
}

}  // namespace

Graph search_graph(const NodePaths& paths, Goal goal) {
  if (goal.figure == Figure::balanced_tree && !can_balance_a_tree(paths, goal.uses_network))
    goal.figure = Figure::plain_tree;
  return GraphSearch{paths, goal}.run();
}

}  // namespace collsim::nccl
