// The rules of routing applied by brute force, to check the real router against. It is for small graphs only.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/routing/network.h"

namespace collsim {

class PlainRouter {
 public:
  using Arcs = std::vector<ArcId>;

  PlainRouter(const Network& network, std::vector<Rank> group) : network_{network}, group_{std::move(group)} {}

  /// Every best path, ordered by the arcs as listed.
  const std::vector<Arcs>& best_paths(Rank from, Rank to) {
    const auto [known, is_new] = best_paths_.try_emplace({from, to});
    if (is_new) known->second = best_of(all_paths(from, to, share_domain(from, to) ? Scope::scale_up : Scope::all));
    return known->second;
  }

  Bandwidth width(const Arcs& path) const {
    Bandwidth narrowest = Bandwidth::infinite();
    for (const ArcId arc : path) narrowest = std::min(narrowest, network_.arcs()[arc].nominal);
    return narrowest;
  }

  static Arcs by_destination(const std::vector<Arcs>& paths, int& address) {
    Arcs path;
    while (path.size() < paths.front().size()) {
      const Arcs choices = choices_after(paths, path);
      path.push_back(choices[address % choices.size()]);
      address /= static_cast<int>(choices.size());
    }
    return path;
  }

  static std::map<ArcId, double> sprayed(const std::vector<Arcs>& paths) {
    std::map<ArcId, double> fractions;
    for (const Arcs& path : paths) {
      double fraction = 1;
      for (auto end = path.begin(); end != path.end(); ++end)
        fraction /= choices_after(paths, {path.begin(), end}).size();
      for (const ArcId arc : path) fractions[arc] += fraction;
    }
    return fractions;
  }

  /// Tries all ways of one leg, then of two, and so on.
  std::optional<Rank> next_stop(Rank from, Rank to) {
    for (int legs = 1; legs < std::ssize(group_); ++legs) {
      std::map<Bandwidth, std::set<Rank>> stops_by_width;
      for (const Rank stop : group_) {
        const Bandwidth whole = std::min(leg_width(from, stop, to), widest_way(stop, to, legs - 1));
        if (whole > Bandwidth{}) stops_by_width[whole].insert(stop);
      }
      if (stops_by_width.empty()) continue;
      const std::set<Rank>& stops = stops_by_width.rbegin()->second;
      return *std::next(stops.begin(), to % std::ssize(stops));
    }
    return std::nullopt;
  }

 private:
  bool allows(Scope scope, ArcId arc) const {
    return is_in_scope(network_.topology(), network_.topology().links[network_.links_of(arc).front()], scope);
  }

  bool share_domain(Rank a, Rank b) const {
    std::set<DeviceId> reached{a};
    for (std::size_t before = 0; before != reached.size();) {
      before = reached.size();
      for (ArcId id = 0; id < std::ssize(network_.arcs()); ++id) {
        const Arc& arc = network_.arcs()[id];
        const bool passes = !network_.is_rank(arc.to) || std::ranges::count(group_, arc.to) > 0;
        if (passes && reached.contains(arc.from) && allows(Scope::scale_up, id)) reached.insert(arc.to);
      }
    }
    return reached.contains(b);
  }

  std::vector<Arcs> all_paths(DeviceId from, DeviceId to, Scope scope, std::set<DeviceId> visited = {}) const {
    if (from == to) return {Arcs{}};
    visited.insert(from);
    std::vector<Arcs> paths;
    for (ArcId id = 0; id < std::ssize(network_.arcs()); ++id) {
      const Arc& arc = network_.arcs()[id];
      if (arc.from != from || visited.contains(arc.to) || !allows(scope, id)) continue;
      if (network_.is_rank(arc.to) && arc.to != to) continue;
      for (Arcs& rest : all_paths(arc.to, to, scope, visited)) {
        rest.insert(rest.begin(), id);
        paths.push_back(std::move(rest));
      }
    }
    return paths;
  }

  std::vector<Arcs> best_of(const std::vector<Arcs>& paths) const {
    std::map<std::tuple<double, bool, std::size_t>, std::vector<Arcs>> ranked;
    for (const Arcs& path : paths) {
      const bool crosses_cpu = std::ranges::any_of(path, [&](ArcId arc) {
        return network_.topology().devices[network_.arcs()[arc].to].kind == DeviceKind::cpu;
      });
      ranked[{-width(path).value(), crosses_cpu, path.size()}].push_back(path);
    }
    return ranked.empty() ? paths : ranked.begin()->second;
  }

  static Arcs choices_after(const std::vector<Arcs>& paths, const Arcs& start) {
    std::set<ArcId> choices;
    for (const Arcs& path : paths) {
      if (std::equal(start.begin(), start.end(), path.begin())) choices.insert(path[start.size()]);
    }
    return {choices.begin(), choices.end()};
  }

  Bandwidth leg_width(Rank from, Rank stop, Rank destination) {
    if (from == stop || best_paths(from, stop).empty()) return {};
    if (share_domain(from, destination) && !share_domain(stop, destination)) return {};
    return width(best_paths(from, stop).front());
  }

  Bandwidth widest_way(Rank from, Rank to, int legs) {
    if (legs == 0) return from == to ? Bandwidth::infinite() : Bandwidth{};
    const auto [known, is_new] = widest_ways_.try_emplace({from, to, legs});
    if (!is_new) return known->second;
    for (const Rank stop : group_)
      known->second = std::max(known->second, std::min(leg_width(from, stop, to), widest_way(stop, to, legs - 1)));
    return known->second;
  }

  const Network& network_;
  std::vector<Rank> group_;
  std::map<std::pair<Rank, Rank>, std::vector<Arcs>> best_paths_;
  std::map<std::tuple<Rank, Rank, int>, Bandwidth> widest_ways_;
};

}  // namespace collsim
