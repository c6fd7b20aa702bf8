#include "sim/analysis/faults/baseline.h"

#include <algorithm>
#include <utility>

#include "sim/analysis/field.h"
#include "sim/analysis/run.h"
#include "sim/routing/groups.h"
#include "sim/routing/width_forest.h"
#include "sim/synthesis/synthesizer.h"

namespace collsim {
namespace {

RunRequest quietly(RunRequest request) {
  request.options.is_quiet = true;
  return request;
}

}  // namespace

Baseline::Baseline(const Topology& topology, RunRequest request)
    : result_{run(topology, request).front()},
      request_{quietly(std::move(request))},
      network_{topology},
      study_{network_, request_},
      contenders_{field_of(study_, request_.algorithm).contenders},
      is_raced_{contenders_.size() > 1 || result_.algorithm == synthesized_name} {
  const auto winner = std::ranges::find(contenders_, result_.algorithm, &Contender::name);
  schedule_ = (winner != contenders_.end() ? *winner : contenders_.front())->plan(result_.size).per_byte;
}

Aftermath Baseline::simulate(const Failure& failure) const {
  const Topology damaged = after(failure, topology());
  const Network network{damaged};
  Aftermath aftermath{.stranded = stranded_on(network)};
  if (!aftermath.stranded.empty()) {
    aftermath.obstacle = "no links join some ranks to the rest of their group";
    return aftermath;
  }
  try {
    aftermath.result = run(damaged, request_).front();
  } catch (const InputError& refusal) {
    aftermath.obstacle = refusal.what();
    return aftermath;
  }
  aftermath.rerouted = time_rerouted(network);
  return aftermath;
}

std::optional<Colour> Baseline::footprints_after(const Failure& failure) const {
  const Topology damaged = after(failure, topology());
  const Network network{damaged};
  try {
    const Study study{network, request_};
    const Field field = field_of(study, request_.algorithm);
    if (field.contenders.size() != 1) return std::nullopt;
    const Plan plan = field.contenders.front()->plan(result_.size);
    return mix(footprint_of(network, plan.per_byte, options().seed).whole,
               footprint_of(network, schedule_, options().seed).whole);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Duration> Baseline::time_rerouted(const Network& network) const {
  Schedule schedule = schedule_;
  schedule.relays_where_cut = true;
  const Scale scale{study_.data_in(result_.size).value(), result_.chunks};
  try {
    const Engine engine{network, std::move(schedule), options().for_engine()};
    if (options().progress != nullptr) options().progress->announce(engine.work(scale));
    return engine.run(scale).value().time;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<Rank> Baseline::stranded_on(const Network& network) const {
  const WidthForest& forest = network.width_forest(Scope::all, false);
  std::vector<Rank> stranded;
  for (std::size_t group = 0; group < study_.group_count(); ++group) {
    const Lists<Rank> sets = joined_sets(network, study_.job_of(group).group, Scope::all,
                                         [&](DeviceId device) { return forest.root(device); });
    int largest = 0;
    for (int set = 1; set < sets.size(); ++set) {
      if (sets[set].size() > sets[largest].size()) largest = set;
    }
    for (int set = 0; set < sets.size(); ++set) {
      if (set != largest) stranded.insert(stranded.end(), sets[set].begin(), sets[set].end());
    }
  }
  std::ranges::sort(stranded);
  return stranded;
}

}  // namespace collsim
