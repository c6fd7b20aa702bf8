#include "sim/analysis/explain/explain.h"

#include <algorithm>

#include "sim/analysis/explain/tracer.h"
#include "sim/analysis/observe.h"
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

}  // namespace

std::vector<Explanation> explain(const Topology& topology, const RunRequest& request) {
  const std::vector<Result> baselines = run(topology, request);
  RunRequest again = request;
  again.options.is_quiet = true;
  const Network network{topology};
  const std::vector<Tier> tiers = tiers_of(topology);

  std::vector<Explanation> explanations(baselines.size());
  std::vector<ArcBytes> carried(baselines.size());
  std::vector<std::vector<bool>> limited(baselines.size());
  in_parallel(baselines.size(), [&](std::size_t index) {
    RunRequest chosen = again;
    chosen.algorithm = baselines[index].algorithm;
    Tracer tracer{network};
    Explanation& explanation = explanations[index];
    Observation observation = observe(network, chosen, request.sizes[index], tracer);
    explanation.result = std::move(observation.result);
    explanation.library_log = std::move(observation.library_log);
    explanation.split = of_one_call(tracer.split(), explanation.result);
    limited[index] = tracer.limited();
    carried[index] = tracer.carried();
    for (Bytes& bytes : carried[index]) bytes = bytes / explanation.result.calls;
  });

  for (std::size_t index = 0; index < explanations.size(); ++index) {
    Explanation& explanation = explanations[index];
    const LinkUse use{network, tiers, carried[index], explanation.result.time};
    RunRequest one_size = again;
    one_size.sizes = {request.sizes[index]};
    explanation.tiers = use.by_tier(limited[index]);
    explanation.upgrades = try_upgrades(topology, one_size, baselines[index], tiers, explanation.tiers);
    explanation.bottleneck = use.bottleneck(degraded_links_limit(explanation.upgrades));
    explanation.formula = formula_of(explanation.split, explanation.result.size, explanation.bottleneck.rate);
    explanation.past_wire = past_wire_rate(network, carried[index], explanation.result);
  }
  return explanations;
}

}  // namespace collsim
