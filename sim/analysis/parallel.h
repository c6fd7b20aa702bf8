// Independent simulations, on all cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "sim/core/progress.h"

namespace collsim {

/// Announces the `work` of each of `count` tasks, and then does them, the largest first so that all cores end together.
void do_all(std::size_t count, Progress* progress, const std::function<std::int64_t(std::size_t task)>& work,
            const std::function<void(std::size_t task)>& do_task);

}  // namespace collsim
