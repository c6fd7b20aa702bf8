#include "sim/analysis/synthesis/synthesized.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/core/threads.h"

namespace collsim {
namespace {

/// At one size, designs are simulated until they come to this many, or to this much effort.
constexpr int most_designs = 6;
constexpr double most_effort = 300'000;
/// A design is simulated if its guess, times a handicap, beats the best time so far. A small one gets the benefit of
/// the doubt.
constexpr double slight_effort = 2000;
constexpr double handicap_if_slight = 0.8;
constexpr double handicap_otherwise = 1.001;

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
  in_parallel(study.group_count(), [&](std::size_t group) {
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

/// Each group takes its best design, then each its second best, and so on.
std::vector<Synthesized::Prospect> Synthesized::prospects(Bytes size) const {
  const Duration step_overhead = overhead(size);
  std::vector<Prospect> prospects;
  for (const auto& synthesizer : synthesizers_) {
    const std::vector<Candidate> candidates = synthesizer->candidates(size, step_overhead);
    if (prospects.empty()) prospects.resize(candidates.size());
    for (std::size_t place = 0; place < prospects.size(); ++place) {
      const Candidate& candidate = candidates[std::min(place, candidates.size() - 1)];
      prospects[place].designs.push_back(candidate.design);
      prospects[place].guess = std::max(prospects[place].guess, candidate.guess);
      prospects[place].effort += candidate.effort;
    }
  }
  return prospects;
}

void Synthesized::try_designs(const std::vector<Prospect>& prospects, Bytes size, std::optional<Winner>& best) const {
  int tried = 0;
  double effort = 0;
  for (const Prospect& prospect : prospects) {
    const double handicap = prospect.effort < slight_effort ? handicap_if_slight : handicap_otherwise;
    if (best && prospect.guess * handicap > best->result.time) continue;
    if (tried > 0 && (tried == most_designs || effort + prospect.effort > most_effort)) continue;
    ++tried;
    effort += prospect.effort;
    const Contender& contender = contender_for(prospect.designs);
    Result result = simulate(contender, size).value();
    if (!best || is_faster(result.time, best->result.time)) best = {std::move(result), &contender, prospect.designs};
  }
}

Synthesized::Winner Synthesized::race(Bytes size, const std::function<bool(const Result&)>& may_win) const {
  std::multimap<Duration, const Contender*> by_floor;
  for (const auto& rival : rivals_.contenders) by_floor.emplace(rival->least_time(size), rival.get());
  std::optional<Winner> best;
  const auto try_rivals_below = [&](Duration limit) {
    while (!by_floor.empty() && is_faster(by_floor.begin()->first, best ? std::min(limit, best->result.time) : limit)) {
      const Contender* rival = by_floor.extract(by_floor.begin()).mapped();
      std::optional<Result> result = simulate(*rival, size, rivals_.budget());
      if (result && (!best || is_faster(result->time, best->result.time)) && (!may_win || may_win(*result)))
        best = {std::move(*result), rival};
    }
  };
  // A built-in algorithm that does well saves simulating the designs.
  const std::vector<Prospect> designs = prospects(size);
  try_rivals_below(designs.front().guess);
  try_designs(designs, size, best);
  try_rivals_below(Duration::infinite());
  return std::move(*best);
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
