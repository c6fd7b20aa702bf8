// The changes to a machine, or to its library's settings, that could explain a run.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/analysis/check/causes.h"
#include "sim/analysis/check/judgement.h"
#include "sim/analysis/check/trial.h"

namespace collsim::checking {

/// What a suspect's strength stands for. At 0 it changes nothing.
enum class Strength : std::uint8_t {
  none,
  slowdown,  ///< Links deliver 1 / (1 + strength) of their bandwidth.
  delay,     ///< So many microseconds are added.
};

struct Suspect {
  Cause cause = Cause::unexplained;
  /// Makes the change, and says what it is.
  std::function<std::string(double strength, Topology&, RunRequest&)> apply;
  Strength strength = Strength::none;
  std::vector<Setting> settings;  ///< If any, the topology is opened again with them first.
};

/// Those that could apply to this job. A large job gets fewer, and none that sets one node apart from the others, as
/// that would keep the engine from folding them.
std::vector<Suspect> suspects_for(const Trial& trial, Health health, bool is_large);

}  // namespace collsim::checking
