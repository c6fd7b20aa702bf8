#include "sim/analysis/check/check.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/check/log_trials.h"

namespace collsim::checking {
namespace {

/// A variable that turns hardware off is often left over in a job script, so the run is held to the times without it.
void doubt_variables(const Site& site, Trial& trial) {
  for (const std::string& assignment : trial.log.environment) {
    const std::string start = assignment.substr(0, assignment.find('=') + 1);
    const auto is_its_own = [&](const std::string& given) { return given.starts_with(start); };
    if (!cause_set_by(assignment) || std::ranges::any_of(site.request.library.environment, is_its_own)) continue;
    std::erase(trial.request.library.environment, assignment);
    trial.notes.push_back(
        fmt::format("The log's {} can hold a machine back, so the expected times are without it; if it is meant, give "
                    "it with --env.",
                    assignment));
  }
}

}  // namespace

bool Check::has_wrong_values() const {
  return std::ranges::any_of(runs, [](const CheckedRun& run) { return run.trial.log.has_wrong_values; });
}

Check check(const Site& site, std::span<const LoggedRun> runs) {
  std::vector<Trial> trials = trials_of(site, runs);
  for (Trial& trial : trials) doubt_variables(site, trial);
  Check found{check_runs(std::move(trials))};
  const auto gravity = [](const CheckedRun& run) { return run.judgement.gravity(); };
  found.worst = std::ranges::max_element(found.runs, {}, gravity) - found.runs.begin();
  const CheckedRun& worst = found.runs[found.worst];
  if (found.health() != Health::normal || leans_slow(worst.expected, worst.trial.measured))
    found.leads = diagnose(site, found.runs, worst);
  return found;
}

}  // namespace collsim::checking
