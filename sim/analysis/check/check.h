// Is this log normal, and if not, why?
#pragma once

#include <span>
#include <vector>

#include "sim/analysis/check/checked_run.h"
#include "sim/analysis/check/diagnosis.h"

namespace collsim::checking {

struct Check {
  std::vector<CheckedRun> runs;
  std::size_t worst = 0;    ///< The place of the run that decides the verdict.
  std::vector<Lead> leads;  ///< Best first; if it is normal, none unless a mild fault matches it closely.

  Health health() const { return runs[worst].judgement.health; }
  bool has_wrong_values() const;
};

Check check(const Site& site, std::span<const LoggedRun> runs);

}  // namespace collsim::checking
