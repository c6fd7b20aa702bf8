#include "sim/libraries/nccl/tuning/score.h"

#include <algorithm>
#include <array>
#include <cmath>

// Times here are in microseconds and rates in GB/s, as in NCCL's tables.
namespace collsim::nccl {
namespace {

struct Latencies {
  double base;
  double nvlink_hop;
  double pcie_hop;
  double network_hop;
};

/// For LL, LL128 and Simple.
constexpr std::array<Latencies, 3> tree_latencies{{{6.8, 0.6, 1, 5}, {14, 1.25, 1.9, 8.5}, {8.4, 4, 4, 14}}};
constexpr std::array<Latencies, 3> ring_latencies{{{6.6, 0.6, 1, 2.7}, {14, 1.9, 2.5, 4}, {8.4, 3.4, 5.7, 14}}};

/// For one node, two, and more.
using ByNodes = std::array<double, 3>;

/// The most that one route delivers; for LL, all of them.
struct Caps {
  double ring_ll128;
  ByNodes tree_ll128;
  ByNodes tree;
  ByNodes nvls_tree;
  double ll_in_one_node;
};

constexpr Caps volta_caps{20, {20, 20, 20}, {26.5, 18.5, 10}, {}, 39};
constexpr Caps ampere_caps{20, {20, 20, 20}, {24, 23.6, 17.8}, {}, 87.7};
constexpr Caps hopper_caps{36.7, {36.7, 36.7, 29}, {38.7, 41.4, 36}, {0, 57.7, 45.5}, 141};
constexpr Caps blackwell_caps{40, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 80}, 282};
constexpr Caps blackwell_caps_of_2_28{40, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 43.8}, 282};
/// Up to 2.27 they were twice Hopper's.
constexpr Caps early_blackwell_caps{73.4, {73.4, 73.4, 58}, {77.4, 82.8, 72}, {}, 282};

/// A tree's share of its bandwidth at 64 B, 128 B, ... 256 MiB, for each protocol.
constexpr std::array<std::array<double, 23>, 3> tree_shares{{
    {1, 1, 1, 1, .9, .8, .7, .7, .7, .7, .6, .5, .4, .4, .5, .6, .7, .8, .9, 1, 1, 1, 1},
    {1, 1, 1, 1, 1, .9, .8, .8, .8, .7, .6, .6, .6, .6, .6, .6, .8, .9, .9, .9, .9, 1, 1},
    {.9, .9, .9, .9, .9, .9, .9, .8, .7, .6, .6, .5, .5, .5, .5, .6, .7, .8, .7, .7, .8, .9, .9},
}};

class Model {
 public:
  Model(Algorithm algorithm, Protocol protocol, const Profile& profile, Version version, const Call& call)
      : algorithm_{algorithm},
        protocol_{protocol},
        profile_{profile},
        graph_{profile.graph_of(algorithm)},
        version_{version},
        call_{call},
        ranks_(profile.ranks),
        nodes_{profile.nodes},
        ranks_per_node_(ranks_ / nodes_),
        routes_(graph_.routes),
        inside_{in_gigabytes_per_second(graph_.speed_inside)},
        outside_{in_gigabytes_per_second(graph_.speed_outside)} {}

  Candidate candidate() const {
    const Duration fixed = 1_us * latency();
    const Bandwidth rate = 1_GBps * bandwidth();
    Duration score = fixed * latency_factor() + call_.size / (rate * bandwidth_factor());
    // Many roundings in a row ruin 8-bit sums.
    if (algorithm_ == Algorithm::ring && sums_float8() && ranks_ > 8) score = score * 1024;
    return {algorithm_, protocol_, fixed, rate, score};
  }

 private:
  bool is_all_reduce() const { return call_.collective == Collective::all_reduce; }
  bool sums_float8() const { return call_.type == DataType::float8 && has_sums(call_.collective); }
  bool is_simple() const { return protocol_ == Protocol::simple; }
  bool is_blackwell() const { return profile_.compute_capability >= 100; }
  bool has_formulas_of_2_28() const { return version_.minor >= 28; }
  bool has_formulas_of_2_22() const { return version_.minor <= 22; }
  double steps() const {
    return has_root(call_.collective) ? ranks_ : std::max(1.0, (is_all_reduce() ? 2 : 1) * (ranks_ - 1));
  }
  double by_nodes(const ByNodes& values) const { return values[std::min(nodes_, 3) - 1]; }

  Latencies latencies(Algorithm algorithm) const {
    const auto protocol = static_cast<std::size_t>(protocol_);
    switch (algorithm) {
      case Algorithm::tree:
        return has_formulas_of_2_22() && is_simple() ? Latencies{0, 28, 28, 28} : tree_latencies[protocol];
      case Algorithm::ring: return ring_latencies[protocol];
      case Algorithm::collnet_direct: return {0, 3.7, 3.7, 31};
      case Algorithm::collnet_chain: return {0, 2.8, 2.8, 30};
      case Algorithm::nvls: return {0, 25, 0, 18};
      case Algorithm::nvls_tree: return {0, 25, 0, has_formulas_of_2_22() ? 14 : 20.9};
      default: return {8, 4, 4, 14};
    }
  }

  double local_hop(const Latencies& row) const {
    return graph_.path_inside == PathType::nvl ? row.nvlink_hop : row.pcie_hop;
  }

  double latency() const {
    const Latencies row = latencies(algorithm_);
    const double local = local_hop(row);
    const bool hides_no_latency = profile_.ranks == nodes_ && !has_formulas_of_2_22();
    const double network = (hides_no_latency ? latencies(Algorithm::tree) : row).network_hop;
    const int levels = std::ilogb(nodes_);
    const double chain = std::floor(ranks_per_node_) - 1;
    switch (algorithm_) {
      case Algorithm::tree: return row.base + 2 * (chain * local + network * levels);
      case Algorithm::ring:
        return row.base + (has_root(call_.collective) ? rooted_ring_latency() : ring_latency(local, network));
      case Algorithm::collnet_direct: return 2 * (local * std::min(1.0, chain) + 0.4 * chain) + network;
      case Algorithm::collnet_chain: return 2 * chain * local + network;
      case Algorithm::nvls: return local + (nodes_ > 1 ? network : 0);
      case Algorithm::nvls_tree: return local + 2 * network * levels;
      default: return row.base + network * levels / 3.5 + 2.8 * ranks_;
    }
  }

  /// Across nodes, even a local step waits for the CPU that drives the NIC.
  double ring_latency(double local, double network) const {
    const int crossings = is_all_reduce() && nodes_ > 1 && has_formulas_of_2_22() ? nodes_ : nodes_ - 1;
    const double network_steps = (is_all_reduce() ? 2 : 1) * crossings;
    const double overhead = (profile_.cpu_vendor == CpuVendor::amd ? 2 : 1) * (is_simple() ? 3 : 1);
    return (steps() - network_steps) * std::max(local, nodes_ > 1 ? overhead : 0) + network_steps * network;
  }

  double rooted_ring_latency() const {
    const Latencies row = latencies(is_simple() && !graph_.routes_are_alike ? Algorithm::tree : Algorithm::ring);
    return (graph_.routes_are_alike ? 1 : ranks_) * (nodes_ == 1 ? local_hop(row) : row.network_hop);
  }

  const Caps& caps() const {
    if (is_blackwell() && version_.minor >= 30) return blackwell_caps;
    if (is_blackwell()) return has_formulas_of_2_28() ? blackwell_caps_of_2_28 : early_blackwell_caps;
    if (profile_.compute_capability >= 90) return hopper_caps;
    return profile_.compute_capability >= 80 ? ampere_caps : volta_caps;
  }

  double ll_cap() const {
    const double alone = caps().ll_in_one_node;
    return by_nodes(profile_.cpu_vendor == CpuVendor::amd ? ByNodes{alone, 22.5, 19} : ByNodes{alone, 39, 20.4});
  }

  /// Algorithm bandwidth.
  double bandwidth() const {
    const double total = routes_ * (nodes_ <= 2 ? inside_ : outside_);
    switch (algorithm_) {
      case Algorithm::tree: return tree_bus_bandwidth(total) * (graph_.is_plain_tree ? 0.85 : 1) / 2;
      case Algorithm::ring: return ring_bus_bandwidth(total) * ranks_ / steps();
      case Algorithm::collnet_direct: return collnet_direct_bandwidth();
      case Algorithm::collnet_chain: return routes_ * inside_ / 2;
      case Algorithm::pat: return 0.75 * total;
      default: return has_formulas_of_2_28() ? nvls_bandwidth() : early_nvls_bandwidth();
    }
  }

  double ring_bus_bandwidth(double total) const {
    if (is_simple()) return total;
    if (protocol_ == Protocol::ll) return std::min(total / 2, ll_cap());
    const double share = ranks_per_node_ < 2 && has_formulas_of_2_22() ? 0.7 : 0.92;
    return std::min(share * total, routes_ * caps().ring_ll128);
  }

  double tree_bus_bandwidth(double total) const {
    const double simple = std::min(0.92 * total, routes_ * by_nodes(caps().tree));
    if (is_simple()) return simple;
    if (protocol_ == Protocol::ll) return std::min(simple / 3.8, ll_cap());
    return std::min(simple * (nodes_ == 1 ? 7.0 / 9 : 15.0 / 16), routes_ * by_nodes(caps().tree_ll128));
  }

  double collnet_direct_bandwidth() const {
    if (!is_all_reduce()) return ranks_per_node_ * std::min(inside_, 0.9 * outside_);
    return routes_ * inside_ / (1 + ranks_per_node_ / routes_) * (profile_.compute_capability >= 90 ? 0.85 : 1);
  }

  double nvls_bandwidth() const {
    const double efficiency = is_blackwell() ? 0.74 : 0.85;
    const double in_switch = efficiency * inside_ * (routes_ - 1) / routes_ *
                             (is_all_reduce() ? 2 : (ranks_per_node_ - 1) / ranks_per_node_);
    const double beyond = algorithm_ == Algorithm::nvls
                              ? outside_
                              : std::min(outside_ * (nodes_ == 2 ? 2 : 1), by_nodes(caps().nvls_tree));
    return routes_ * std::min(in_switch, beyond) * (is_all_reduce() ? ranks_ / steps() : 1);
  }

  double early_nvls_bandwidth() const {
    const double beyond = algorithm_ == Algorithm::nvls_tree && nodes_ > 2 ? outside_ / 2 : outside_;
    return routes_ * std::min(inside_, beyond) * (is_all_reduce() ? 5.0 / 6 : 1);
  }

  /// A ring of Simple across nodes has a plateau at middling sizes.
  double latency_factor() const {
    const bool has_plateau = algorithm_ == Algorithm::ring && is_simple() && is_all_reduce() && nodes_ > 1 &&
                             call_.size >= 64_B * profile_.channels * ranks_;
    if (!has_plateau) return 1;
    return profile_.compute_capability < 80 ? 1.9 : 1.4;
  }

  double bandwidth_factor() const {
    const bool is_x86 = profile_.cpu_vendor == CpuVendor::intel || profile_.cpu_vendor == CpuVendor::amd;
    const bool is_like_tree = algorithm_ == Algorithm::nvls_tree && is_blackwell() && is_x86 && has_formulas_of_2_28();
    if ((algorithm_ != Algorithm::tree && !is_like_tree) || call_.size < 64_B) return 1;
    const auto& shares = tree_shares[static_cast<std::size_t>(protocol_)];
    const std::size_t column = std::ilogb(call_.size / 64_B);
    if (column < shares.size()) return shares[column];
    return is_like_tree && column == shares.size() ? 0.9 : 1;
  }

  Algorithm algorithm_;
  Protocol protocol_;
  const Profile& profile_;
  const GraphProfile& graph_;
  Version version_;
  const Call& call_;
  double ranks_;
  int nodes_;
  double ranks_per_node_;
  double routes_;
  double inside_;
  double outside_;
};

}  // namespace

Candidate score(Algorithm algorithm, Protocol protocol, const Profile& profile, Version version, const Call& call) {
  return Model{algorithm, protocol, profile, version, call}.candidate();
}

}  // namespace collsim::nccl
