// Works out what each logged run asked for.
#pragma once

#include <span>
#include <vector>

#include "sim/analysis/check/trial.h"

namespace collsim::checking {

/// At least one. Throws an InputError if a log lacks what can't be assumed, or contradicts the site.
std::vector<Trial> trials_of(const Site& site, std::span<const LoggedRun> runs);

}  // namespace collsim::checking
