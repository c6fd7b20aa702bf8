#include "sim/routing/best_paths.h"

#include <algorithm>
#include <limits>

#include "sim/routing/width_forest.h"

namespace collsim {
namespace {

constexpr int too_many_hops = std::numeric_limits<int>::max() / 2;

/// Past this many bytes, a router forgets its signposts and starts again.
constexpr std::size_t most_map_memory = std::size_t{320} << 20U;

}  // namespace

Grade BestPaths::widest(const Ends& ends) {
  return std::max(find_direct_links(ends, nullptr), widest_through_forwarders(ends, false));
}

bool BestPaths::aim(const Ends& ends) {
  start_ = ends.from;
  ends_are_forced_ = false;
  choices_.clear();
  const Grade direct = find_direct_links(ends, &choices_);
  const Grade indirect = widest_through_forwarders(ends, false);
  if (direct >= indirect) {
    hops_ = 1;
    return direct != no_path;
  }

  const bool avoids_cpus = network_.has_cpus() && widest_through_forwarders(ends, true) == indirect;
  const ArcFilter filter{ends.scope, avoids_cpus, indirect};
  map_ = &map_of(filter);
  source_.explore(ends.from, first_scope(ends.from, ends.scope), filter, map_->backbone());
  target_.explore(ends.to, first_scope(ends.to, ends.scope), filter, map_->backbone());
  count_hops();
  return hops_ < too_many_hops;
}

Scope BestPaths::first_scope(DeviceId end, Scope scope) const {
  return scope == Scope::all && !network_.is_rank(end) ? Scope::fabric : scope;
}

Grade BestPaths::find_direct_links(const Ends& ends, std::vector<Hop>* widest_links) const {
  std::span<const Exit> exits = network_.to_forwarders(ends.from);
  if (network_.is_rank(ends.to)) {
    exits = network_.to_ranks(ends.from);
    const auto first = std::ranges::lower_bound(exits, ends.to, {}, &Exit::to);
    exits = {first, std::find_if(first, exits.end(), [&](const Exit& exit) { return exit.to != ends.to; })};
  }
  const auto joins_ends = [&](const Exit& exit) {
    return exit.to == ends.to && exit.is_in(first_scope(ends.from, ends.scope)) &&
           exit.is_in(first_scope(ends.to, ends.scope));
  };
  Grade widest = no_path;
  for (const Exit& exit : exits) {
    if (joins_ends(exit)) widest = std::max(widest, exit.grade);
  }
  for (const Exit& exit : exits) {
    if (widest_links != nullptr && exit.grade == widest && joins_ends(exit))
      widest_links->push_back({exit.arc, exit.to});
  }
  return widest;
}

Grade BestPaths::widest_through_forwarders(const Ends& ends, bool avoids_cpus) {
  // A router asks whether there is a path, and then for the path.
  Answer& answer = last_answers_[avoids_cpus ? 1 : 0];
  if (answer.ends == ends) return answer.widest;
  const WidthForest*& forest = forests_[ArcFilter{ends.scope, avoids_cpus}.kind()];
  if (forest == nullptr) forest = &network_.width_forest(ends.scope, avoids_cpus);

  const ArcFilter first{first_scope(ends.from, ends.scope), avoids_cpus};
  const ArcFilter last{first_scope(ends.to, ends.scope), avoids_cpus};
  Grade widest = no_path;
  for (const Exit& out : network_.to_forwarders(ends.from)) {
    if (out.grade <= widest || !first.admits(out)) continue;
    for (const Exit& in : network_.to_forwarders(ends.to)) {
      if (in.grade > widest && last.admits(in))
        widest = std::max(widest, std::min({out.grade, in.grade, forest->widest(out.to, in.to)}));
    }
  }
  answer = {ends, widest};
  return widest;
}

BackboneMap& BestPaths::map_of(ArcFilter filter) {
  if (map_memory_ > most_map_memory) {
    maps_.clear();
    map_memory_ = 0;
  }
  if (filter.number() >= std::ssize(maps_)) maps_.resize(filter.number() + 1);
  std::unique_ptr<BackboneMap>& map = maps_[filter.number()];
  if (!map) {
    map = std::make_unique<BackboneMap>(network_.backbone(filter), map_memory_);
    map_memory_ += network_.device_count() * sizeof(Backbone::Place) + network_.arcs().size() * sizeof(Hop);
  }
  return *map;
}

void BestPaths::count_hops() {
  goals_.clear();
  for (const int gate : target_.gates())
    goals_.push_back({target_.stops()[gate].device, target_.stops()[gate].depth, too_many_hops});

  const std::span<const Approach::Stop> stops = source_.stops();
  hops_ = too_many_hops;
  hops_left_.assign(stops.size(), too_many_hops);
  bool meet_outside_backbone = false;
  for (std::size_t number = 1; number < stops.size(); ++number) {
    const Approach::Stop& stop = stops[number];
    const bool is_gate = map_->backbone().contains(stop.device);
    int& left = hops_left_[number];
    if (const int shared = target_.stop_at(stop.device).value_or(0); shared != 0) {
      left = target_.stops()[shared].depth;
      meet_outside_backbone = meet_outside_backbone || !is_gate;
    }
    if (is_gate) left = std::min(left, hops_across_backbone(stop));
    hops_ = std::min(hops_, stop.depth + left);
  }

  ends_are_forced_ = !meet_outside_backbone && source_.is_forced() && target_.is_forced();
  if (!ends_are_forced_) std::erase_if(goals_, [&](const Goal& goal) { return goal.best_total != hops_; });
  std::for_each(source_.steps().rbegin(), source_.steps().rend(), [&](const Approach::Step& step) {
    hops_left_[step.from] = std::min(hops_left_[step.from], hops_left_[step.to] + 1);
  });
}

int BestPaths::hops_across_backbone(const Approach::Stop& entry) {
  const Backbone& backbone = map_->backbone();
  int fewest = too_many_hops;
  for (Goal& goal : goals_) {
    if (entry.depth + goal.depth >= hops_) break;
    if (goal.device == entry.device || backbone.place(goal.device).island != backbone.place(entry.device).island)
      continue;
    goal.signposts = &map_->toward(goal.device);
    const int hops = goal.signposts->hops(entry.device) + goal.depth;
    goal.best_total = std::min(goal.best_total, entry.depth + hops);
    fewest = std::min(fewest, hops);
  }
  return fewest;
}

std::span<const Hop> BestPaths::choices(DeviceId at, int hops_left) {
  if (hops_ == 1) return choices_;
  choices_.clear();
  const bool is_start = hops_left == hops_;
  const bool in_backbone = !is_start && map_->backbone().contains(at);
  if (in_backbone) add_backbone_choices(at, hops_left);

  if (const std::optional<int> stop = in_backbone ? std::nullopt : source_.stop_at(at)) {
    for (const Approach::Step& step : source_.steps()) {
      if (step.from == stop && hops_left_[step.to] == hops_left - 1)
        choices_.push_back({step.arc, source_.stops()[step.to].device});
    }
  }
  if (const std::optional<int> stop = target_.stop_at(at);
      !is_start && stop && target_.stops()[*stop].depth == hops_left) {
    for (const Approach::Step& step : target_.steps()) {
      if (step.to == stop) choices_.push_back({reverse_of(step.arc), target_.stops()[step.from].device});
    }
  }

  const auto out_of_order = [](const Hop& a, const Hop& b) { return a.arc >= b.arc; };
  if (std::ranges::adjacent_find(choices_, out_of_order) != choices_.end()) {
    std::ranges::sort(choices_, {}, &Hop::arc);
    choices_.erase(std::unique(choices_.begin(), choices_.end(), out_of_order), choices_.end());
  }
  return choices_;
}

void BestPaths::add_backbone_choices(DeviceId at, int hops_left) {
  const Backbone& backbone = map_->backbone();
  const Signposts* followed = nullptr;
  for (const Goal& goal : goals_) {
    if (goal.device == at || goal.depth >= hops_left) continue;
    if (backbone.place(goal.device).island != backbone.place(at).island) continue;
    const int hops = goal.signposts->hops(at);
    // The ways to twins part only at the last hop.
    if (hops + goal.depth != hops_left || (goal.signposts == followed && hops > 1)) continue;
    const std::span<const Hop> ways = goal.signposts->next_hops(at, goal.device);
    choices_.insert(choices_.end(), ways.begin(), ways.end());
    followed = goal.signposts;
  }
}

}  // namespace collsim
