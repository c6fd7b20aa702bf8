// Times many contenders at many sizes, on all cores.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/analysis/contender.h"

namespace collsim {

struct Attempt {
  const Contender* contender = nullptr;
  Bytes size;
};

/// A result for each attempt, or nothing where it would go over the budget. Announces its work.
std::vector<std::optional<Result>> time_all(std::span<const Attempt> attempts, Budget budget, Progress* progress);

}  // namespace collsim
