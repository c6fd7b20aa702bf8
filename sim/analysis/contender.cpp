#include "sim/analysis/contender.h"

#include <algorithm>
#include <utility>

#include "sim/analysis/likely.h"
#include "sim/core/threads.h"
#include "sim/cost/pipeline.h"

namespace collsim {

PlannedContender::Prepared::Prepared(const Study& study, Plan plan, Observer* observer)
    : stages{plan.stages},
      engine{study.network(), std::move(plan.per_byte), study.request().options.for_engine(observer)} {}

PlannedContender::PlannedContender(const Study& study, const Planner& planner, Observer* observer)
    : study_{study},
      name_{planner.name},
      is_librarys_{false},
      observer_{observer},
      recipe_at_{study.recipe_for(planner)} {}

PlannedContender::PlannedContender(const Study& study, std::string name, Observer* observer)
    : study_{study}, name_{std::move(name)}, is_librarys_{true}, observer_{observer}, recipe_at_{[this](Bytes size) {
        std::vector<Recipe> recipes = study_.recipes(size);
        const auto named = std::ranges::find(recipes, name_, &Recipe::algorithm);
        return std::move(named != recipes.end() ? *named : recipes.front());
      }} {}

const PlannedContender::Prepared& PlannedContender::prepare(const Recipe& recipe) const {
  std::unique_lock lock{mutex_};
  const auto& prepared = prepared_[{recipe.algorithm, recipe.protocol, recipe.channels, recipe.variant}];
  lock.unlock();
  return *prepared.get([&] { return std::make_unique<Prepared>(study_, recipe.plan(), observer_); });
}

Scale PlannedContender::scale_for(const Recipe& recipe, Bytes size) const {
  const double factor = study_.data_in(size).value();
  if (recipe.chunks) return {factor, *recipe.chunks};
  const Prepared& prepared = prepare(recipe);
  if (prepared.stages == 1) return {factor};
  const Demand& demand = prepared.engine.demand();
  return {factor, best_chunk_count({prepared.stages, demand.longest_latency, demand.busiest * factor})};
}

Plan PlannedContender::plan(Bytes size) const {
  const Prepared& prepared = prepare(recipe_at_(size));
  return {prepared.engine.schedule(), prepared.stages};
}

Duration PlannedContender::least_time(Bytes size) const {
  const Recipe recipe = recipe_at_(size);
  const Prepared& prepared = prepare(recipe);
  const CallCost& call = prepared.engine.schedule().call;
  const Scale scale = scale_for(recipe, size);
  return call.time_of_one(prepared.engine.demand().least_time(scale.factor * call.overlapping,
                                                              scale.chunks * call.overlapping, prepared.stages));
}

std::int64_t PlannedContender::work(Bytes size) const {
  const Recipe recipe = recipe_at_(size);
  return prepare(recipe).engine.work(scale_for(recipe, size));
}

Duration PlannedContender::rough_time(Bytes size) const {
  constexpr int few = 16;
  const Recipe recipe = recipe_at_(size);
  const Engine& engine = prepare(recipe).engine;
  const Scale scale = scale_for(recipe, size);
  const auto time_of = [&](int chunks) {
    return engine.run({scale.factor * chunks / scale.chunks, chunks}).value().time;
  };
  if (scale.chunks <= 3 * few) return time_of(scale.chunks);
  const Duration longer = time_of(2 * few);
  return longer + (longer - time_of(few)) / few * (scale.chunks - 2 * few);
}

std::optional<Result> PlannedContender::time(Bytes size, Budget budget) const {
  return std::move(time_sweep({&size, 1}, budget).front());
}

const Engine* PlannedContender::sweeper(Bytes size) const {
  const Recipe recipe = recipe_at_(size);
  const Engine& engine = prepare(recipe).engine;
  return engine.gains_by_sweep(scale_for(recipe, size).chunks) ? &engine : nullptr;
}

std::vector<std::optional<Result>> PlannedContender::time_sweep(std::span<const Bytes> sizes, Budget budget) const {
  const Recipe recipe = recipe_at_(sizes.front());
  const Engine& engine = prepare(recipe).engine;
  const Schedule& schedule = engine.schedule();
  const int chunks = scale_for(recipe, sizes.front()).chunks;
  std::vector<double> factors;
  for (const Bytes size : sizes) factors.push_back(study_.data_in(size).value());
  std::vector<std::optional<Outcome>> outcomes;
  // The study keeps its bounds, which on a large graph take a while.
  in_parallel([&] { study_.bound_at(sizes.front(), schedule.call.overlapping, schedule.works_in_switches()); },
              [&] { outcomes = engine.run_sweep(factors, chunks, budget); });
  std::vector<std::optional<Result>> results(sizes.size());
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    if (outcomes[index]) results[index] = result_of(sizes[index], *outcomes[index]);
  }
  return results;
}

Result PlannedContender::result_of(Bytes size, const Outcome& outcome) const {
  const Recipe recipe = recipe_at_(size);
  const Schedule& schedule = prepare(recipe).engine.schedule();
  Result result = study_.result_of(size, outcome, schedule.call.overlapping, schedule.works_in_switches());
  result.algorithm = recipe.algorithm;
  result.protocol = recipe.protocol;
  result.channels = recipe.channels;
  result.chunks = scale_for(recipe, size).chunks;
  result.is_librarys = is_librarys_;
  result.is_chosen = is_librarys_ && study_.recipes(size).front().algorithm == recipe.algorithm;
  if (study_.session() != nullptr)
    result.likely = likely_range(study_.network().topology(), study_.library(), recipe, result);
  return result;
}

}  // namespace collsim
