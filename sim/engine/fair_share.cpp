#include "sim/engine/fair_share.h"

#include <algorithm>

namespace collsim {
namespace {

/// Rates that are closer than this, relatively, differ by rounding alone.
constexpr double rounding = 1e-12;

constexpr std::int32_t few_users = 16;

bool is_above(double a, double b) { return a > b * (1 + rounding); }
double just_below(double level) { return level * (1 - 2 * rounding); }

}  // namespace

FairShare::FairShare(std::span<const Bandwidth> capacities) : users_(capacities.size()) {
  resources_.reserve(capacities.size());
  for (const Bandwidth capacity : capacities) resources_.push_back({.capacity = capacity.value()});
}

void FairShare::reserve(std::size_t flows) {
  constexpr std::size_t usual_uses = 4;
  flows_.reserve(flows);
  uses_.reserve(flows * usual_uses);
  positions_.reserve(flows * usual_uses);
  started_.reserve(flows);
  changed_.reserve(flows);
}

FlowId FairShare::create(std::span<const Use> uses) {
  if (uses.size() >= destroyed_.size()) destroyed_.resize(uses.size() + 1);
  std::vector<FlowId>& spare = destroyed_[uses.size()];
  if (!spare.empty()) {
    const FlowId id = spare.back();
    spare.pop_back();
    std::ranges::copy(uses, uses_.begin() + flows_[id].first_use);
    return id;
  }
  flows_.push_back(
      {.first_use = static_cast<std::uint32_t>(uses_.size()), .use_count = static_cast<std::uint32_t>(uses.size())});
  uses_.insert(uses_.end(), uses.begin(), uses.end());
  positions_.resize(uses_.size());
  return static_cast<FlowId>(flows_.size() - 1);
}

void FairShare::destroy(FlowId flow) { destroyed_[flows_[flow].use_count].push_back(flow); }

void FairShare::start(FlowId flow) {
  const Flow& state = flows_[flow];
  for (std::uint32_t use = state.first_use; use < state.first_use + state.use_count; ++use) {
    Resource& resource = resources_[uses_[use].resource];
    resource.sharing_weight += uses_[use].weight;
    ++resource.loose_count;
    positions_[use] = resource.user_count++;
    users_[uses_[use].resource].push_back({flow, use});
  }
  started_.push_back(flow);
}

void FairShare::stop(FlowId flow) {
  Flow& state = flows_[flow];
  for (std::uint32_t use = state.first_use; use < state.first_use + state.use_count; ++use) {
    const auto [id, weight] = uses_[use];
    Resource& resource = resources_[id];
    std::vector<User>& users = users_[id];
    if (--resource.user_count == 0) {
      // Starting afresh also sheds the rounding errors that the sums have gathered.
      resource.load_held_elsewhere = resource.fastest_elsewhere = resource.sharing_weight = 0;
      resource.held_count = 0;
      users.clear();
      continue;
    }
    positions_[users.back().use] = positions_[use];
    users[positions_[use]] = users.back();
    users.pop_back();
    if (id == state.holder) {
      resource.sharing_weight -= weight;
      --resource.held_count;
    } else {
      resource.load_held_elsewhere -= weight * state.rate;
    }
    if (resource.held_count > 0) disturb(id);
  }
  state.rate = 0;
  state.holder = nobody;
}

std::span<const FlowId> FairShare::solve() {
  changed_.clear();
  for (const FlowId flow : started_) find_bottleneck(flow);
  started_.clear();
  queue_disturbed();

  while (!queue_.empty()) {
    const Queued next = queue_.pop();
    Resource& resource = resources_[next.resource];
    if (resource.queued_at != next.level) continue;  // It was queued again, lower.
    resource.queued_at = unlimited;
    settle(next.resource);
    queue_disturbed();
  }
  for (const ResourceId id : settled_) resources_[id].is_settled = false;
  settled_.clear();
  return changed_;
}

std::vector<ResourceId> FairShare::never_limiting() const {
  std::vector<ResourceId> found;
  for (ResourceId id = 0; id < std::ssize(resources_); ++id) {
    if (resources_[id].level == unlimited) found.push_back(id);
  }
  return found;
}

/// Disturbs the resources that might come to hold a loose flow. One that the flow has to itself can do so only if it is
/// the narrowest of them all.
void FairShare::find_bottleneck(FlowId id) {
  double narrowest_shared = unlimited;
  double narrowest_private = unlimited;
  ResourceId private_one = nobody;
  for (const auto [resource, weight] : uses(id)) {
    const double width = weight == 1 ? resources_[resource].capacity : resources_[resource].capacity / weight;
    if (resources_[resource].user_count > 1) {
      narrowest_shared = std::min(narrowest_shared, width);
      disturb(resource);
    } else if (width < narrowest_private) {
      narrowest_private = width;
      private_one = resource;
    }
  }
  if (narrowest_shared == unlimited) {
    resources_[private_one].level = narrowest_private;
    hold(id, private_one, narrowest_private);
  } else if (narrowest_private < narrowest_shared) {
    disturb(private_one);
  }
}

void FairShare::disturb(ResourceId id) {
  if (resources_[id].disturbed) return;
  resources_[id].disturbed = true;
  disturbed_.push_back(id);
}

void FairShare::queue_disturbed() {
  for (const ResourceId id : disturbed_) {
    resources_[id].disturbed = false;
    queue(id, next_change(resources_[id]));
  }
  disturbed_.clear();
}

/// An entry that is too low does no harm, as `settle` looks again. So an entry is never raised.
void FairShare::queue(ResourceId id, double level) {
  if (level >= resources_[id].queued_at) return;
  resources_[id].queued_at = level;
  queue_.push({level, id});
}

/// The rising water changes nothing on this resource below the level given.
double FairShare::next_change(const Resource& resource) {
  if (resource.held_count + resource.loose_count == 0) {
    // Its loose flows were held elsewhere at a fair rate, but a faster flow may have to make room for them.
    return is_above(resource.load_held_elsewhere, resource.capacity) ? 0 : unlimited;
  }
  const double share = std::max(resource.capacity - resource.load_held_elsewhere, 0.0) / resource.sharing_weight;
  if (resource.held_count == 0) return share;
  // Letting flows loose goes just ahead of holding others at the same level, which would have to be done again.
  if (is_above(share, resource.level)) return just_below(resource.level);
  return resource.loose_count > 0 || is_above(resource.level, share) ? share : unlimited;
}

void FairShare::settle(ResourceId id) {
  Resource& resource = resources_[id];
  const auto must_wait = [&](double level) {
    const bool others_first = !queue_.empty() && is_above(level, queue_.least().level);
    if (others_first) queue(id, level);
    return others_first;
  };
  const double change = next_change(resource);
  if (change == unlimited || must_wait(change)) return;

  double level = fair_level(id);
  // A level that was set in this solve is final but for rounding, and chasing that could go on for ever.
  if (resource.held_count > 0 && is_above(level, resource.level) && !resource.is_settled) {
    if (must_wait(just_below(resource.level))) return;
    for (const User& user : users_[id]) {
      if (flows_[user.flow].holder == id) let_loose(user.flow);
    }
    disturb(id);
    return;
  }
  if (level == unlimited || must_wait(level)) return;
  if (resource.held_count > 0) level = std::min(level, resource.level);
  resource.level = level;
  resource.is_settled = true;
  settled_.push_back(id);
  for (const User& user : users_[id]) {
    const Flow& flow = flows_[user.flow];
    if (flow.holder == id || flow.holder == nobody || is_above(flow.rate, level)) hold(user.flow, id, level);
  }
}

/// The level at which the resource is full, if the flows held elsewhere take no more than they do now.
double FairShare::fair_level(ResourceId id) {
  Resource& resource = resources_[id];
  // Going through a few flows is cheap, and sheds the rounding errors of the sums. Going through thousands is not.
  if (resource.user_count > few_users && resource.held_count + resource.loose_count > 0) {
    const double share = (resource.capacity - resource.load_held_elsewhere) / resource.sharing_weight;
    if (share > 0 && !is_above(resource.fastest_elsewhere, share)) return share;
  }
  Split split = split_at(id, unlimited);
  resource.load_held_elsewhere = split.load_below;
  resource.fastest_elsewhere = split.fastest_below;
  resource.sharing_weight = split.sharing_weight;
  if (split.sharing_weight == 0 && !is_above(split.load_below, resource.capacity)) return unlimited;

  // Each level is at most the true one, and higher than the last.
  for (double level = -1;; split = split_at(id, level)) {
    const double spare = std::max(resource.capacity - split.load_below, 0.0);
    const double next = split.sharing_weight > 0 ? spare / split.sharing_weight : 0;
    if (next <= level) return level;
    if (!is_above(split.fastest_below, next) && is_above(split.slowest_above, next)) return next;
    level = next;
  }
}

FairShare::Split FairShare::split_at(ResourceId id, double level) const {
  Split split;
  for (const User& user : users_[id]) {
    const Flow& flow = flows_[user.flow];
    const bool elsewhere = flow.holder != id && flow.holder != nobody;
    if (elsewhere && !is_above(flow.rate, level)) {
      split.load_below += uses_[user.use].weight * flow.rate;
      split.fastest_below = std::max(split.fastest_below, flow.rate);
    } else {
      split.sharing_weight += uses_[user.use].weight;
      if (elsewhere) split.slowest_above = std::min(split.slowest_above, flow.rate);
    }
  }
  return split;
}

void FairShare::let_loose(FlowId id) {
  Flow& flow = flows_[id];
  for (const auto [used, weight] : uses(id)) {
    Resource& resource = resources_[used];
    ++resource.loose_count;
    if (used == flow.holder) {
      --resource.held_count;
    } else {
      resource.load_held_elsewhere -= weight * flow.rate;
      resource.sharing_weight += weight;
    }
  }
  flow.holder = nobody;
  find_bottleneck(id);
}

void FairShare::hold(FlowId id, ResourceId holder, double rate) {
  Flow& flow = flows_[id];
  const bool moves = is_above(rate, flow.rate) || is_above(flow.rate, rate);
  if (!moves && flow.holder == holder) return;
  if (moves) changed_.push_back(id);
  const double new_rate = moves ? rate : flow.rate;

  for (const auto [used, weight] : uses(id)) {
    Resource& resource = resources_[used];
    if (flow.holder == nobody || flow.holder == used) {
      --(flow.holder == nobody ? resource.loose_count : resource.held_count);
      resource.sharing_weight -= weight;
    } else {
      resource.load_held_elsewhere -= weight * flow.rate;
    }
    if (used == holder) {
      ++resource.held_count;
      resource.sharing_weight += weight;
    } else {
      resource.load_held_elsewhere += weight * new_rate;
      resource.fastest_elsewhere = std::max(resource.fastest_elsewhere, new_rate);
      // This can only raise its fair level, so if it is queued already, that place is still early enough.
      if (resource.held_count > 0 && resource.queued_at == unlimited) disturb(used);
    }
  }
  flow.rate = new_rate;
  flow.holder = holder;
}

}  // namespace collsim
