// Is this log normal, and if not, why?
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/check/causes.h"
#include "sim/analysis/check/judgement.h"
#include "sim/analysis/check/trial.h"

namespace collsim::checking {

struct CheckedRun {
  Trial trial;
  std::vector<Result> expected;  ///< For each of its sizes.
  Judgement judgement;
};

/// The form of one cause that fits best.
struct Lead {
  Cause cause = Cause::unexplained;
  std::string text;
  double misfit = 0;             ///< The mean of |log(measured / simulated)|, with more weight where sites agree.
  bool is_in_log = false;        ///< Its debug lines or variables show it.
  std::vector<Cause> ties = {};  ///< The times can't tell it from these.
};

struct Check {
  std::vector<CheckedRun> runs;
  std::size_t worst = 0;    ///< The place of the run that decides the verdict.
  std::vector<Lead> leads;  ///< Best first; if it is normal, none unless a mild fault matches it closely.

  Health health() const { return runs[worst].judgement.health; }
  bool has_wrong_values() const;
};

/// Simulates each trial, and judges it.
std::vector<CheckedRun> check_runs(std::vector<Trial> trials);

Check check(const Site& site, std::span<const LoggedRun> runs);

}  // namespace collsim::checking
