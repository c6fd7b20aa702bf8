// The layouts that a job leaves to choose from.
#pragma once

#include <vector>

#include "sim/workload/workload.h"

namespace collsim {

/// Gives the job a global batch if it has none.
Training with_batch(const TrainingJob& job, int gpus);

/// All that use exactly `gpus` and have no misfit. Tensor parallelism stays within `domain` GPUs unless it is given.
/// Throws an InputError if there is none.
std::vector<ParallelLayout> layouts_of(const TrainingJob& job, int gpus, int domain);

}  // namespace collsim
