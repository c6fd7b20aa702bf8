#include "sim/synthesis/hops.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/algorithms/job.h"
#include "sim/routing/router.h"

namespace collsim::synthesis {
namespace {

constexpr std::int32_t unused = -1;

/// The pairs of members that need no relay, in order.
std::vector<Hop> direct_pairs(const Network& network, const std::vector<Rank>& ranks, Router& router, int most_hops) {
  std::vector<Hop> hops;
  for (int from = 0; from < std::ssize(ranks); ++from) {
    const bool has_switch = !network.to_forwarders(ranks[from]).empty();
    const std::span<const Exit> neighbours = network.to_ranks(ranks[from]);
    for (int to = 0; to < std::ssize(ranks); ++to) {
      const bool is_possible = has_switch || std::ranges::binary_search(neighbours, ranks[to], {}, &Exit::to);
      if (from != to && is_possible && router.has_path(ranks[from], ranks[to])) hops.push_back({from, to});
    }
    if (std::ssize(hops) > most_hops) {
      throw DoesNotApply{
          fmt::format("it handles up to {} ordered pairs of ranks that need no relay, and these {} ranks have more",
                      most_hops, ranks.size())};
    }
  }
  return hops;
}

}  // namespace

Hops::Hops(const Network& network, const std::vector<Rank>& ranks, Seed seed, int most_hops)
    : into_(ranks.size()), out_of_(ranks.size()), reducers_(ranks.size()) {
  const Topology& topology = network.topology();
  // Over many transfers, adaptive routing spreads them much as spraying does.
  Router router{network, ranks, seed, without_adapting(topology.routing)};
  hops_ = direct_pairs(network, ranks, router, most_hops);

  std::vector<std::int32_t> resource_of(network.arcs().size(), unused);
  Path path;
  for (Hop& hop : hops_) {
    router.find_path({.from = ranks[hop.from], .to = ranks[hop.to]}, {}, path);
    hop.latency = topology.cost.alpha + path.latency;
    for (const auto [arc, fraction] : path.shares) {
      if (resource_of[arc] == unused) resource_of[arc] = resources_++;
      hop.loads.push_back({resource_of[arc], fraction * 1_B / network.arcs()[arc].capacity});
    }
  }
  if (topology.cost.reduce_rate < Bandwidth::infinite()) {
    for (std::vector<Load>& reducer : reducers_) reducer = {{resources_++, 1_B / topology.cost.reduce_rate}};
  }
  index();
}

void Hops::index() {
  for (HopId hop = 0; hop < size(); ++hop) {
    out_of_[hops_[hop].from].push_back(hop);
    into_[hops_[hop].to].push_back(hop);
  }
  // Links are full duplex, so every hop has a way back.
  for (const Hop& hop : hops_)
    reverses_.push_back(
        *std::ranges::lower_bound(out_of_[hop.to], hop.from, {}, [&](HopId id) { return hops_[id].to; }));
}

Hops Hops::as_branches(Collective collective) const {
  Hops branches = *this;
  for (HopId id = 0; id < size() && has_sums(collective); ++id) {
    Hop& branch = branches.hops_[id];
    if (!copies_outwards(collective)) branch = {branch.from, branch.to};
    const Hop& back = hops_[reverse(id)];
    branch.latency += back.latency;
    std::ranges::copy(back.loads, std::back_inserter(branch.loads));
    std::ranges::copy(reducer(branch.from), std::back_inserter(branch.loads));
  }
  branches.drop_shadowed_resources();
  return branches;
}

/// One resource shadows another if the same hops use both, and each keeps it at least as busy: a NIC and its PCIe link.
void Hops::drop_shadowed_resources() {
  std::vector<std::vector<HopId>> users(resources_);
  std::vector<std::vector<Duration>> times(resources_);
  for (HopId hop = 0; hop < size(); ++hop) {
    for (const Load& load : hops_[hop].loads) {
      users[load.resource].push_back(hop);
      times[load.resource].push_back(load.per_byte);
    }
  }
  std::vector<std::int32_t> numbers(resources_, unused);
  std::map<std::vector<HopId>, std::int32_t> strongest_for;
  const auto shadows = [&](std::int32_t a, std::int32_t b) {
    return std::ranges::equal(times[a], times[b], std::greater_equal{});
  };
  for (std::int32_t resource = 0; resource < resources_; ++resource) {
    std::int32_t& strongest = strongest_for.try_emplace(users[resource], resource).first->second;
    if (!shadows(strongest, resource) && shadows(resource, strongest)) strongest = resource;
  }
  std::int32_t count = 0;
  for (std::int32_t resource = 0; resource < resources_; ++resource) {
    const std::int32_t strongest = strongest_for[users[resource]];
    if (resource == strongest || !shadows(strongest, resource)) numbers[resource] = count++;
  }
  resources_ = count;
  reducers_.assign(members(), {});
  for (Hop& hop : hops_) {
    for (Load& load : hop.loads) load.resource = numbers[load.resource];
    std::erase_if(hop.loads, [](const Load& load) { return load.resource == unused; });
  }
}

}  // namespace collsim::synthesis
