// One job in one layout, and what its step takes.
#pragma once

#include <optional>
#include <string>

#include "sim/workload/memory.h"
#include "sim/workload/time_split.h"
#include "sim/workload/training.h"

namespace collsim {

struct StepResult {
  std::string job;
  Training training;  ///< With nothing left open.
  Duration step;
  StepSplit split;
  GpuMemory memory;
  double mfu = 0;  ///< The model's FLOPs, over what the GPUs could do at their peak for its dtype.
  std::optional<double> tokens;
  std::optional<Duration> alone;  ///< Where there are several jobs: its step without the others.

  double tokens_per_second() const { return training.step_tokens() / step.value(); }
  std::optional<double> days() const {
    constexpr double seconds_a_day = 86'400;
    return tokens ? std::optional{*tokens / tokens_per_second() / seconds_a_day} : std::nullopt;
  }
};

}  // namespace collsim
