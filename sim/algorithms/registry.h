// The built-in algorithms.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/algorithms/job.h"
#include "sim/schedule/collective.h"

namespace collsim {

struct Algorithm {
  Collective collective;
  std::string_view name;
  std::string_view summary;
  Plan (*plan)(const Job& job);
};

std::span<const Algorithm> algorithms();
std::vector<Algorithm> algorithms_for(Collective collective);
/// Throws an InputError with the choices.
Algorithm algorithm_named(Collective collective, std::string_view name, const Location& where);

}  // namespace collsim
