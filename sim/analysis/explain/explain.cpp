#include "sim/analysis/explain/explain.h"

#include <algorithm>

#include "sim/analysis/explain/traced_run.h"
#include "sim/analysis/run.h"
#include "sim/core/threads.h"

namespace collsim {
namespace {

/// A fault that costs less than this share of the time is not the reason for it.
constexpr double least_saving_to_blame = 0.1;

bool degraded_links_limit(const std::vector<Upgrade>& upgrades) {
  return std::ranges::any_of(upgrades, [](const Upgrade& upgrade) {
    return upgrade.change.kind == Change::Kind::repair_degraded && upgrade.saving >= least_saving_to_blame;
  });
}

/// What the steps leave of the time is the cost of calling the library.
TimeSplit of_one_call(const TimeSplit& all, const Result& result) {
  const int calls = result.calls;
  TimeSplit one{(all.steps + calls - 1) / calls, all.alpha / calls, all.beta / calls, all.gamma / calls,
                all.waiting / calls};
  if (result.likely) one.alpha += result.time - one.total();
  return one;
}

Explanation explanation_of(const Network& network, std::span<const Tier> tiers, const RunRequest& request,
                           const Result& baseline, TracedRun run) {
  Explanation explanation{std::move(run.result), std::move(run.library_log)};
  const Result& result = explanation.result;
  ArcBytes& carried = run.tracing.carried;
  for (Bytes& bytes : carried) bytes = bytes / result.calls;
  const LinkUse use{network, tiers, carried, result.time};
  explanation.split = of_one_call(run.tracing.split, result);
  explanation.tiers = use.by_tier(run.tracing.limited);
  explanation.upgrades = try_upgrades(network.topology(), request, baseline, tiers, explanation.tiers);
  explanation.bottleneck = use.bottleneck(degraded_links_limit(explanation.upgrades));
  explanation.formula = formula_of(explanation.split, result.size, explanation.bottleneck.rate);
  explanation.past_wire = past_wire_rate(network, carried, result);
  return explanation;
}

}  // namespace

std::vector<Explanation> explain(const Topology& topology, const RunRequest& request) {
  const std::vector<Result> baselines = run(topology, request);
  RunRequest again = request;
  again.options.is_quiet = true;
  const Network network{topology};
  const std::vector<Tier> tiers = tiers_of(topology);

  std::vector<TracedRun> runs(baselines.size());
  in_parallel(baselines.size(), [&](std::size_t index) { runs[index] = trace_run(network, again, baselines[index]); });

  std::vector<Explanation> explanations;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    again.sizes = {request.sizes[index]};
    explanations.push_back(explanation_of(network, tiers, again, baselines[index], std::move(runs[index])));
  }
  return explanations;
}

}  // namespace collsim
