#include "sim/analysis/check/check.h"

#include <algorithm>
#include <utility>

#include "sim/analysis/check/diagnosis.h"
#include "sim/analysis/run.h"

namespace collsim::checking {

bool Check::has_wrong_values() const {
  return std::ranges::any_of(runs, [](const CheckedRun& run) { return run.trial.log.has_wrong_values; });
}

std::vector<CheckedRun> check_runs(std::vector<Trial> trials) {
  std::vector<CheckedRun> runs;
  for (Trial& trial : trials) {
    trial.request.options.is_quiet = !runs.empty();  // They would all give the same warnings.
    std::vector<Result> expected = run(*trial.topology, trial.request);
    const Judgement judgement = judge(expected, trial.measured);
    runs.push_back({std::move(trial), std::move(expected), judgement});
  }
  return runs;
}

Check check(const Site& site, std::span<const LoggedRun> runs) {
  Check found{check_runs(trials_of(site, runs))};
  const auto gravity = [](const CheckedRun& run) { return run.judgement.gravity(); };
  found.worst = std::ranges::max_element(found.runs, {}, gravity) - found.runs.begin();
  const CheckedRun& worst = found.runs[found.worst];
  if (found.health() != Health::normal || leans_slow(worst.expected, worst.trial.measured))
    found.leads = diagnose(site, found.runs, worst);
  return found;
}

}  // namespace collsim::checking
