#include "sim/cost/changing_pricer.h"

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/faults.h"

namespace collsim {
namespace {

/// For each arc of `later`, the same arc of `first`. Faults only take links away.
std::vector<ResourceId> same_arcs(const Network& later, const Network& first) {
  std::vector<ArcId> arc_of_link(first.topology().links.size());
  for (ArcId arc = 0; arc < std::ssize(first.arcs()); arc += 2) {
    for (const LinkId link : first.links_of(arc)) arc_of_link[link] = arc;
  }
  std::vector<ResourceId> arcs;
  for (ArcId arc = 0; arc < std::ssize(later.arcs()); ++arc) {
    const ArcId same = arc_of_link[later.links_of(arc).front()];
    arcs.push_back(first.arcs()[same].from == later.arcs()[arc].from ? same : reverse_of(same));
  }
  return arcs;
}

}  // namespace

Epochs epochs_of(const Topology& topology) {
  Epochs epochs;
  if (topology.timed_faults.empty()) return epochs;
  Topology damaged = topology;
  for (auto fault = topology.timed_faults.begin(); fault != topology.timed_faults.end(); ++fault) {
    strike(*fault, damaged);
    if (fault + 1 == topology.timed_faults.end() || fault[1].time > fault->time)
      epochs.emplace_back(fault->time, damaged);
  }
  return epochs;
}

ChangingPricer::ChangingPricer(const Network& first, const Epochs& later, const Schedule& schedule, Seed seed)
    : first_{first}, later_{later}, schedule_{schedule}, seed_{seed}, present_{std::in_place, first, schedule, seed} {
  capacities_.assign(present_->capacities().begin(), present_->capacities().end());
}

const Leg* ChangingPricer::leg(const Journey& journey, Waypoint from) {
  if (next_ == 0) return present_->leg(journey, from);
  try {
    const Leg* leg = present_->leg(journey, from);
    if (leg == nullptr) return nullptr;
    leg_ = *leg;
  } catch (const InputError& error) {
    throw InputError{fmt::format("after the fault at {}, {}", readable(later_[next_ - 1].start), error.what())};
  }
  for (Use& use : leg_.uses) use.resource = first_numbers_[use.resource];
  return &leg_;
}

void ChangingPricer::give_back(std::span<const Use> uses) {
  if (next_ == 0) return present_->give_back(uses);
  uses_.assign(uses.begin(), uses.end());
  for (Use& use : uses_) use.resource = present_numbers_[use.resource];
  present_->give_back(uses_);
}

void ChangingPricer::change() {
  const Network& network = later_[next_++].network;
  present_.emplace(network, schedule_, seed_);
  present_->relay_where_cut();
  first_numbers_ = same_arcs(network, first_);
  for (auto resource = static_cast<ResourceId>(first_.arcs().size()); resource < std::ssize(capacities_); ++resource)
    first_numbers_.push_back(resource);

  present_numbers_.resize(capacities_.size());
  for (ResourceId resource = 0; resource < std::ssize(first_numbers_); ++resource) {
    present_numbers_[first_numbers_[resource]] = resource;
    capacities_[first_numbers_[resource]] = present_->capacities()[resource];
  }
}

}  // namespace collsim
