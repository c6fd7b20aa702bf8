#include "sim/libraries/nccl/search/packer.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace collsim::nccl {
namespace {

/// Turning back through more steps than those of 32 routes in an NVL72 would outgrow the stack, and gain nothing.
constexpr int deepest_search = 32 * 72;

/// How a route picks its next GPU.
enum class Order : std::uint8_t { by_id, as_last_route, any };

/// The NICs that some GPU can use on these terms. Those of the first GPU come first, and those that no GPU owns last.
std::vector<int> nics_within_reach(const NodePaths& paths, const Terms& terms) {
  std::vector<int> nics;
  for (int nic = 0; nic < paths.nic_count() && terms.uses_network; ++nic) {
    const auto can_use = [&](const NodePaths::Gpu& gpu) {
      return gpu.nics[nic].in.type <= terms.worst_outside && gpu.nics[nic].in.speed >= terms.speed_outside;
    };
    if (std::ranges::any_of(paths.gpus, can_use)) nics.push_back(nic);
  }
  std::ranges::stable_sort(nics, {}, [&](int nic) { return static_cast<unsigned>(paths.nics[nic].owner); });
  return nics;
}

/// No packing has more routes than the GPUs' links and the NICs can carry. NCCL has no such ceiling, and spends its
/// budget on finding the same.
int ceiling_on_routes(const NodePaths& paths, const Terms& terms, const std::vector<int>& nics) {
  const int gpus = paths.gpu_count();
  const bool is_closed = terms.figure == Figure::ring && !terms.uses_network;
  Speed ceiling = terms.most_routes;
  Speed hops = 0;
  Speed entries = 0;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const Speed pcie = paths.wiring.pcie_speed(gpu);
    const Speed sends =
        (paths.wiring.nvlink_speed(gpu) + (terms.worst_inside > PathType::nvb ? pcie : 0)) / terms.speed_inside;
    if (gpus > 1 && is_closed) ceiling = std::min(ceiling, sends);
    hops += sends;
    entries += pcie / terms.speed_outside;
  }
  if (gpus > 1) ceiling = std::min(ceiling, hops / (gpus - 1));
  Speed cables = 0;
  for (const int nic : nics) cables += paths.nics[nic].speed / terms.speed_outside;
  return static_cast<int>(terms.uses_network ? std::min({ceiling, entries, cables}) : ceiling);
}

/// On an NVSwitch NCCL keeps to neighbours, so as to have few peers. Elsewhere it tries the fastest path first.
std::vector<int> successors_of(const NodePaths& paths, const Terms& terms, int gpu, bool keeps_to_neighbours) {
  const int gpus = paths.gpu_count();
  const int next = (gpu + 1) % gpus;
  const int previous = (gpu + gpus - 1) % gpus;
  if (keeps_to_neighbours) {
    if (terms.figure == Figure::plain_tree || next == previous) return {next};
    return terms.figure == Figure::ring ? std::vector{previous, next} : std::vector{next, previous};
  }
  std::vector<int> peers;
  for (int peer = next; peer != gpu; peer = (peer + 1) % gpus) {
    if (paths.between(gpu, peer).type <= terms.worst_inside) peers.push_back(peer);
  }
  std::ranges::stable_sort(peers, {}, [&](int peer) {
    return std::pair{-paths.between(gpu, peer).speed, paths.between(gpu, peer).lanes.size()};
  });
  return peers;
}

/// Each step reserves a path, goes on, and gives the path back.
class Packer {
 public:
  Packer(const NodePaths& paths, const Terms& terms, Graph& best, std::vector<int> nics, int ceiling)
      : paths_{paths},
        terms_{terms},
        best_{best},
        nics_{std::move(nics)},
        ceiling_{ceiling},
        has_nvswitch_{paths.has_nvswitch()},
        steps_left_{step_budget(paths, terms)},
        routes_(ceiling),
        visited_(ceiling, std::vector<char>(paths.gpus.size())) {
    for (const Lane& lane : paths.wiring.lanes()) spare_.push_back(lane.speed);
    const bool keeps_to_neighbours = has_nvswitch_ && paths.is_all_nvlink();
    for (int gpu = 0; gpu < paths.gpu_count(); ++gpu)
      successors_.push_back(successors_of(paths, terms, gpu, keeps_to_neighbours));
  }

  int run() {
    start_route();
    while (settled_) {
      spare_ = std::move(settled_->spare);
      routes_[laid_++] = std::move(settled_->route);
      hops_ = settled_->hops;
      settled_.reset();
      start_route();
    }
    return step_budget(paths_, terms_) - steps_left_;
  }

 private:
  /// In a very large node, a finished route is final: the search unwinds, and starts the next from here.
  struct Settled {
    Route route;
    std::vector<Speed> spare;
    int hops;
  };

  bool is_over() const { return steps_left_ <= 0 || has_reached_ceiling_ || settled_; }
  Route& route() { return routes_[laid_]; }
  const Route& last_route() const { return routes_[laid_ - 1]; }
  bool must_undo_last_swap() const { return terms_.exits == Exits::swapped && laid_ % 2 == 1; }

  /// Traffic from a GPU through an Intel CPU costs a fifth more on PCIe.
  Speed charge(const Path& path, int lane, Speed speed, bool is_from_gpu) const {
    const bool costs_more = is_from_gpu && path.type == PathType::phb &&
                            paths_.machine.cpu_vendor == CpuVendor::intel &&
                            paths_.wiring.lanes()[lane].kind == LinkKind::pcie;
    return costs_more ? speed * 6 / 5 : speed;
  }

  template <typename Then>
  void along(const Path& path, PathType worst, Speed speed, bool is_from_gpu, const Then& then) {
    if (path.type > worst || is_over()) return;
    bool fits = true;
    for (const int lane : path.lanes) fits = (spare_[lane] -= charge(path, lane, speed, is_from_gpu)) >= 0 && fits;
    hops_ += static_cast<int>(path.lanes.size());
    if (fits) then();
    hops_ -= static_cast<int>(path.lanes.size());
    for (const int lane : path.lanes) spare_[lane] += charge(path, lane, speed, is_from_gpu);
  }

  void start_route() {
    if (terms_.uses_network) {
      for (std::size_t i = 0; i < nics_.size() && !is_over(); ++i) {
        const int nic = nics_[(laid_ + i) % nics_.size()];
        if (!must_undo_last_swap() || nic == last_route().exit) start_at_nic(nic);
      }
      return;
    }
    visit(laid_ == 0 ? 0 : last_route().gpus.front(), laid_ == 0 ? Order::by_id : Order::as_last_route);
    if (laid_ > 0 && terms_.routes_are_alike) return;
    const int starts = terms_.figure == Figure::ring ? 1 : paths_.gpu_count();
    for (int gpu = 0; gpu < starts; ++gpu) visit(gpu, Order::any);
  }

  void start_at_nic(int nic) {
    const auto enter = [&](int gpu, Order order) {
      route().entry = route().exit = nic;
      along(paths_.access(gpu, nic).in, terms_.worst_outside, terms_.speed_outside, false, [&] { visit(gpu, order); });
    };
    if (laid_ > 0 && terms_.routes_are_alike) return enter(last_route().gpus.front(), Order::as_last_route);
    if (laid_ == 0 && !has_nvswitch_) enter(0, Order::by_id);

    const int owner = paths_.nics[nic].owner;
    if (owner != no_vertex) enter(owner, Order::any);
    PathType nearest = PathType::none;
    for (const NodePaths::Gpu& gpu : paths_.gpus) nearest = std::min(nearest, gpu.nics[nic].in.type);
    for (int gpu = 0; gpu < paths_.gpu_count(); ++gpu) {
      if (gpu != owner && paths_.access(gpu, nic).in.type == nearest) enter(gpu, Order::any);
    }
  }

  void visit(int gpu, Order order) {
    if (is_over()) return;
    --steps_left_;
    route().gpus.push_back(gpu);
    visited_[laid_][gpu] = 1;
    const bool is_balanced = terms_.figure == Figure::balanced_tree;
    const bool serves_other_nodes =
        terms_.uses_network && terms_.figure != Figure::ring && route().gpus.size() <= (is_balanced ? 2 : 1);
    if (!serves_other_nodes) {
      go_on(gpu, order);
    } else if (const NodePaths::Access& access = paths_.access(gpu, route().entry);
               access.in.type <= terms_.worst_outside) {
      along(access.out, terms_.worst_outside, terms_.speed_outside / (is_balanced ? 2 : 1), true,
            [&] { go_on(gpu, order); });
    }
    visited_[laid_][gpu] = 0;
    route().gpus.pop_back();
  }

  void go_on(int gpu, Order order) {
    const int count = static_cast<int>(route().gpus.size());
    if (count == paths_.gpu_count()) return terms_.figure == Figure::ring ? close_ring(gpu) : finish_route();
    const auto step_to = [&](int peer) {
      along(paths_.between(gpu, peer), terms_.worst_inside, terms_.speed_inside, true, [&] { visit(peer, order); });
    };
    if (order != Order::any) return step_to(order == Order::by_id ? count : last_route().gpus[count]);
    for (const int peer : successors_[gpu]) {
      if (visited_[laid_][peer] == 0) step_to(peer);
    }
  }

  void close_ring(int gpu) {
    const auto finish = [&] { finish_route(); };
    if (!terms_.uses_network) {
      return along(paths_.between(gpu, route().gpus.front()), terms_.worst_inside, terms_.speed_inside, true, finish);
    }
    const auto leave_by = [&](int nic) {
      route().exit = nic;
      along(paths_.access(gpu, nic).out, terms_.worst_outside, terms_.speed_outside, true, finish);
    };
    if (terms_.exits == Exits::entry) return leave_by(route().entry);
    if (must_undo_last_swap()) return leave_by(last_route().entry);
    const std::vector<int>& own = paths_.gpus[gpu].own_nics;
    for (const int nic : own) leave_by(nic);
    for (const int nic : nics_) {
      if (std::ranges::find(own, nic) == own.end()) leave_by(nic);
    }
  }

  bool beats_best() const {
    const Speed total = laid_ * terms_.speed_inside;
    if (total != best_.total_speed()) return total > best_.total_speed();
    return terms_.figure == best_.terms.figure && terms_.exits == best_.terms.exits && hops_ < best_.hops;
  }

  void finish_route() {
    ++laid_;
    if (laid_ >= terms_.least_routes && beats_best())
      best_ = {terms_, {routes_.begin(), routes_.begin() + laid_}, hops_};
    if (laid_ == ceiling_) {
      has_reached_ceiling_ = true;
    } else if (ceiling_ * paths_.gpu_count() > deepest_search) {
      settled_ = {last_route(), spare_, hops_};
    } else {
      start_route();
    }
    --laid_;
  }

  const NodePaths& paths_;
  const Terms& terms_;
  Graph& best_;
  std::vector<int> nics_;
  int ceiling_;
  bool has_nvswitch_;
  std::vector<std::vector<int>> successors_;

  int steps_left_;
  bool has_reached_ceiling_ = false;
  std::optional<Settled> settled_;
  std::vector<Speed> spare_;  ///< By lane.
  std::vector<Route> routes_;
  std::vector<std::vector<char>> visited_;  ///< By route and GPU.
  int laid_ = 0;                            ///< The routes that are complete.
  int hops_ = 0;
};

}  // namespace

int step_budget(const NodePaths& paths, const Terms& terms) {
  return (terms.routes_are_alike ? 256 : 4096) + 2 * terms.most_routes * paths.gpu_count();
}

int pack_routes(const NodePaths& paths, const Terms& terms, Graph& best) {
  std::vector<int> nics = nics_within_reach(paths, terms);
  const int ceiling = ceiling_on_routes(paths, terms, nics);
  if (ceiling < terms.least_routes || ceiling * terms.speed_inside <= best.total_speed()) return 0;
  return Packer{paths, terms, best, std::move(nics), ceiling}.run();
}

}  // namespace collsim::nccl
