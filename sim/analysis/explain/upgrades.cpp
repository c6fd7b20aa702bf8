#include "sim/analysis/explain/upgrades.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "sim/analysis/run.h"
#include "sim/core/names.h"
#include "sim/core/threads.h"
#include "sim/synthesis/synthesizer.h"

namespace collsim {
namespace {

using enum Change::Kind;

constexpr std::size_t most_tiers_tried = 8;
/// Enough for the NICs and links of any rank today; each channel adds to the cost of a simulation.
constexpr int most_channels_tried = 16;
constexpr int most_library_channels_tried = 32;

bool joins_cut_rank(const Topology& topology, const Link& link) {
  const auto is_cut_rank = [&](DeviceId device) {
    return device < topology.rank_count && topology.devices[device].cut;
  };
  return is_cut_rank(link.a) || is_cut_rank(link.b);
}

bool has_degraded_link(const Topology& topology) {
  return std::ranges::any_of(topology.links, [](const Link& link) { return link.health < 1 && !link.cut; });
}

void mend_cuts(Topology& topology) {
  for (Link& link : topology.links) link.cut = joins_cut_rank(topology, link);
  for (Device& device : std::span{topology.devices}.subspan(topology.rank_count)) device.cut = false;
}

/// Speed goes into a link's health, which leaves the routes as they were.
void apply(const Change& change, std::span<const Tier> tiers, Topology& topology, RunRequest& request) {
  const auto for_each_link = [&](const auto& alter) { std::ranges::for_each(topology.links, alter); };
  switch (change.kind) {
    case algorithm:
      request.algorithm = "fastest";
      request.leaves_out_ours = true;
      break;
    case channels: request.channels = change.channels; break;
    case repair_all: mend_cuts(topology); [[fallthrough]];
    case repair_degraded: for_each_link([](Link& link) { link.health = 1; }); break;
    case repair_cut: mend_cuts(topology); break;
    case avoid_timed_faults: topology.timed_faults.clear(); break;
    case replace_stragglers: topology.stragglers.clear(); break;
    case stop_background: request.options.surroundings.background.clear(); break;
    case double_tier:
      for (const LinkId link : tiers[change.tier].links) topology.links[link].health *= 2;
      break;
    case double_all_links: for_each_link([](Link& link) { link.health *= 2; }); break;
    case halve_latencies: for_each_link([](Link& link) { link.latency = link.latency / 2; }); break;
    case halve_alpha: topology.cost.alpha = topology.cost.alpha / 2; break;
    case double_reduce_rate: topology.cost.reduce_rate = topology.cost.reduce_rate * 2; break;
  }
}

/// The cheapest come first, and so win ties.
std::vector<Change> changes_worth_trying(const Topology& topology, const RunRequest& request, const Result& baseline,
                                         std::span<const TierUse> uses) {
  std::vector<Change> changes;
  const auto add_if = [&](bool applies, const Change& change) {
    if (applies) changes.push_back(change);
  };
  const auto any_link = [&](const auto& test) { return std::ranges::any_of(topology.links, test); };
  const bool is_ideal = !baseline.likely;
  add_if(!(is_ideal && same_name(request.algorithm, "auto")) && !same_name(request.algorithm, "fastest"), {algorithm});
  for (const int factor : {2, 8}) {
    const int count = factor * baseline.channels;
    add_if(count <= (is_ideal ? most_channels_tried : most_library_channels_tried),
           {.kind = channels, .channels = count});
  }
  const bool has_degraded = has_degraded_link(topology);
  const bool has_cut = any_link([&](const Link& link) { return link.cut && !joins_cut_rank(topology, link); });
  add_if(has_degraded, {repair_degraded});
  add_if(has_cut, {repair_cut});
  add_if(has_degraded && has_cut, {repair_all});
  add_if(!topology.timed_faults.empty(), {avoid_timed_faults});
  add_if(!topology.stragglers.empty(), {replace_stragglers});
  add_if(!request.options.surroundings.background.empty(), {stop_background});
  for (const TierUse& use : uses.first(std::min(uses.size(), most_tiers_tried))) {
    add_if(use.links_used > 0, {.kind = double_tier, .tier = use.tier});
  }
  add_if(any_link([](const Link& link) { return link.latency > Duration{}; }), {halve_latencies});
  add_if(is_ideal && topology.cost.alpha > Duration{}, {halve_alpha});
  add_if(is_ideal && has_sums(request.collective) && topology.cost.reduce_rate < Bandwidth::infinite(),
         {double_reduce_rate});
  return changes;
}

/// Nothing if the algorithm does not apply after the change.
std::optional<Upgrade> simulate_change(const Change& change, std::span<const Tier> tiers, Topology topology,
                                       RunRequest request, const Result& baseline) {
  // A library's own choice costs nothing to make again, but a race between all the algorithms does.
  if (!baseline.is_chosen || !same_name(request.algorithm, "auto")) request.algorithm = baseline.algorithm;
  apply(change, tiers, topology, request);
  try {
    const Result result = run(topology, request).front();
    return Upgrade{change, result.algorithm, result.time, 1 - result.time / baseline.time};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// A tier that never held a flow back gains nothing by being faster, unless that leads to another plan: one that goes
/// round slow links, or is synthesized. Of several trials only the first was watched, so that says too little.
bool changes_nothing(const Change& change, const Topology& topology, const Result& baseline,
                     std::span<const TierUse> uses) {
  return change.kind == double_tier && !std::ranges::find(uses, change.tier, &TierUse::tier)->may_limit &&
         !has_degraded_link(topology) && baseline.algorithm != synthesized_name && !baseline.spread;
}

/// Tiers that are equally busy hide each other: a faster one alone saves nothing.
bool tiers_hide_each_other(const std::vector<Upgrade>& upgrades) {
  constexpr double small_saving = 0.05;
  int tiers = 0;
  for (const Upgrade& upgrade : upgrades) {
    if (upgrade.change.kind != double_tier) continue;
    if (upgrade.saving > small_saving) return false;
    ++tiers;
  }
  return tiers > 1;
}

}  // namespace

std::vector<Upgrade> try_upgrades(const Topology& topology, const RunRequest& request, const Result& baseline,
                                  std::span<const Tier> tiers, std::span<const TierUse> uses) {
  if (baseline.time == Duration{}) return {};
  std::vector<Upgrade> upgrades;
  const auto expect_runs = [&](std::int64_t count) {
    if (request.options.progress != nullptr) request.options.progress->announce(count * baseline.transfers);
  };
  const auto try_all = [&](const std::vector<Change>& changes) {
    std::vector<std::optional<Upgrade>> trials(changes.size());
    expect_runs(std::ssize(changes));
    in_parallel(changes.size(), [&](std::size_t index) {
      expect_runs(-1);  // It announces its own work.
      if (changes_nothing(changes[index], topology, baseline, uses)) {
        trials[index] = Upgrade{changes[index], baseline.algorithm, baseline.time};
        return;
      }
      // A thread that waits inside one trial must not start another, with another copy of the topology.
      in_isolation([&] { trials[index] = simulate_change(changes[index], tiers, topology, request, baseline); });
    });
    for (const std::optional<Upgrade>& trial : trials) {
      const bool is_no_change =
          trial && baseline.likely && trial->change.kind == algorithm && trial->algorithm == baseline.algorithm;
      if (trial && !is_no_change) upgrades.push_back(*trial);
    }
  };
  try_all(changes_worth_trying(topology, request, baseline, uses));
  if (tiers_hide_each_other(upgrades)) try_all({{double_all_links}});
  std::ranges::stable_sort(upgrades, std::greater{},
                           [](const Upgrade& upgrade) { return std::round(upgrade.saving * 1e9); });
  return upgrades;
}

}  // namespace collsim
