#include "sim/analysis/synthesis/synthesized.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

namespace collsim {
namespace {

/// At one size, designs are simulated until they come to this many, or to this many transfers.
constexpr std::size_t most_designs = 6;
constexpr std::int64_t most_transfers = 300'000;
/// A design is not tried if even its guess, which leaves out contention, gains less than this.
constexpr double least_gain = 0.002;

}  // namespace

Synthesized::Synthesized(const Study& study, Observer* observer)
    : study_{study}, observer_{observer}, synthesizers_(study.group_count()) {
  const RunRequest& request = study.request();
  for (std::size_t group = 0; group < study.group_count(); ++group)
    Synthesizer::check(study.job_of(group), request.collective);
  if (study.rank_count() > most_ranks_synthesized) {
    throw DoesNotApply{fmt::format("it handles up to {} ranks, and the groups have {} in all", most_ranks_synthesized,
                                   study.rank_count())};
  }
  const Duration bound = bound_for_a_byte();
  tbb::parallel_for(std::size_t{0}, study.group_count(), [&](std::size_t group) {
    synthesizers_[group] =
        std::make_unique<const Synthesizer>(study.job_of(group), request.collective, bound, request.options.seed);
  });
  rivals_ = built_in_field(study);
}

Duration Synthesized::bound_for_a_byte() const {
  constexpr Bytes beyond_any_latency = 1_GiB * 0x1p30;
  return study_.bound_at(beyond_any_latency, 1, false).time / beyond_any_latency.value();
}

Planner Synthesized::planner_of(const Designs& designs) const {
  return {std::string{synthesized_name}, [this, designs](const Job& job) {
            std::size_t group = 0;
            while (study_.job_of(group).group.front() != job.group.front()) ++group;
            return synthesizers_[group]->plan(designs[group]);
          }};
}

const Contender& Synthesized::contender_for(const Designs& designs) const {
  std::unique_lock lock{mutex_};
  const auto& contender = designed_[designs];
  lock.unlock();
  return *contender.get([&] { return std::make_unique<PlannedContender>(study_, planner_of(designs)); });
}

std::optional<Result> Synthesized::simulate(const Contender& contender, Bytes size, Budget budget) const {
  if (Progress* progress = study_.request().options.progress) progress->announce(contender.work(size));
  return contender.time(size, budget);
}

Duration Synthesized::overhead(Bytes size) const {
  if (study_.session() == nullptr) return {};
  const auto latency_of = [&](const Plan& plan) {
    return demand_of(study_.network(), plan.per_byte, study_.request().options.seed).longest_latency;
  };
  const Duration with_library = latency_of(contender_for(Designs(synthesizers_.size())).plan(size));
  return std::max(with_library - latency_of(synthesizer().plan({})), Duration{});
}

Synthesized::Winner Synthesized::best_design(Bytes size) const {
  const Duration step_overhead = overhead(size);
  std::vector<std::vector<Candidate>> of_groups;
  of_groups.reserve(synthesizers_.size());
  for (const auto& synthesizer : synthesizers_) of_groups.push_back(synthesizer->candidates(size, step_overhead));

  std::optional<Winner> best;
  std::size_t tried = 0;
  std::int64_t transfers = 0;
  for (std::size_t place = 0; place < of_groups.front().size() && tried < most_designs; ++place) {
    Designs designs;
    Duration guess;
    std::int64_t more = 0;
    for (const std::vector<Candidate>& candidates : of_groups) {
      const Candidate& candidate = candidates[std::min(place, candidates.size() - 1)];
      designs.push_back(candidate.design);
      guess = std::max(guess, candidate.guess);
      more += candidate.transfers;
    }
    if (best && (guess > best->result.time * (1 - least_gain) || transfers + more > most_transfers)) continue;
    ++tried;
    transfers += more;
    const Contender& contender = contender_for(designs);
    Result result = simulate(contender, size).value();
    if (!best || is_faster(result.time, best->result.time)) best = {std::move(result), &contender, std::move(designs)};
  }
  return std::move(*best);
}

Synthesized::Winner Synthesized::race(Bytes size, const std::function<bool(const Result&)>& may_win) const {
  Winner best = best_design(size);
  std::multimap<Duration, const Contender*> by_floor;
  for (const auto& rival : rivals_.contenders) by_floor.emplace(rival->least_time(size), rival.get());
  for (const auto& [floor, rival] : by_floor) {
    if (!is_faster(floor, best.result.time)) break;
    std::optional<Result> result = simulate(*rival, size, rivals_.budget());
    if (result && is_faster(result->time, best.result.time) && (!may_win || may_win(*result)))
      best = {std::move(*result), rival};
  }
  return best;
}

Duration Synthesized::least_time(Bytes size) const {
  // A design makes one call at a time, in no switch; a built-in algorithm has a floor of its own.
  Duration least = study_.bound_at(size, 1, false).time;
  for (const auto& rival : rivals_.contenders) least = std::min(least, rival->least_time(size));
  return least;
}

Result Synthesized::observe(const Winner& winner, Bytes size) const {
  if (!winner.designs.empty())
    return simulate(PlannedContender{study_, planner_of(winner.designs), observer_}, size).value();
  const Field watched = built_in_field(study_, observer_);
  return simulate(**std::ranges::find(watched.contenders, winner.contender->name(), &Contender::name), size).value();
}

std::optional<Result> Synthesized::time(Bytes size, Budget /*budget*/) const {
  const Winner winner = race(size);
  return as_synthesized(observer_ != nullptr ? observe(winner, size) : winner.result);
}

Result as_synthesized(Result result) {
  result.algorithm = synthesized_name;
  result.is_librarys = result.is_chosen = false;
  return result;
}

}  // namespace collsim
