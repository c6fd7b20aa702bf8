#include "sim/analysis/check/checked_run.h"

#include <utility>

#include "sim/analysis/run.h"

namespace collsim::checking {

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

}  // namespace collsim::checking
