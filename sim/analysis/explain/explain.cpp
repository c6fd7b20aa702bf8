#include "sim/analysis/explain/explain.h"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>

#include "sim/analysis/explain/tracer.h"
#include "sim/analysis/observe.h"
#include "sim/analysis/run.h"

namespace collsim {
namespace {

bool degraded_links_limit(const std::vector<Upgrade>& upgrades) {
  return std::ranges::any_of(upgrades, [](const Upgrade& upgrade) {
    return upgrade.change.kind == Change::Kind::repair_degraded && upgrade.helps();
  });
}

}  // namespace

std::vector<Explanation> explain(const Topology& topology, const RunRequest& request) {
  const std::vector<Result> baselines = run(topology, request);
  const Network network{topology};
  const std::vector<Tier> tiers = tiers_of(topology);

  std::vector<Explanation> explanations(baselines.size());
  std::vector<ArcBytes> carried(baselines.size());
  tbb::parallel_for(std::size_t{0}, baselines.size(), [&](std::size_t index) {
    RunRequest chosen = request;
    chosen.algorithm = baselines[index].algorithm;
    Tracer tracer{network};
    Explanation& explanation = explanations[index];
    explanation.result = observe(network, chosen, request.sizes[index], tracer);
    explanation.split = tracer.split();
    carried[index] = tracer.carried();
  });

  for (std::size_t index = 0; index < explanations.size(); ++index) {
    Explanation& explanation = explanations[index];
    const LinkUse use{network, tiers, carried[index], explanation.result.time};
    RunRequest one_size = request;
    one_size.sizes = {request.sizes[index]};
    explanation.tiers = use.by_tier();
    explanation.upgrades = try_upgrades(topology, one_size, baselines[index], tiers, explanation.tiers);
    explanation.bottleneck = use.bottleneck(degraded_links_limit(explanation.upgrades));
    explanation.formula = formula_of(explanation.split, explanation.result.size, explanation.bottleneck.rate);
    explanation.past_wire = past_wire_rate(network, carried[index], explanation.result);
  }
  return explanations;
}

}  // namespace collsim
