#include "sim/analysis/parallel.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "sim/core/threads.h"

namespace collsim {

void do_all(std::size_t count, Progress* progress, const std::function<std::int64_t(std::size_t task)>& work,
            const std::function<void(std::size_t task)>& do_task) {
  std::vector<std::int64_t> works(count);
  in_parallel(count, [&](std::size_t task) { works[task] = work(task); });
  if (progress != nullptr) progress->announce(std::reduce(works.begin(), works.end()));

  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t task) { return works[task]; });
  std::atomic<std::size_t> next = 0;
  in_parallel(count, [&](std::size_t /*turn*/) { do_task(order[next++]); });
}

}  // namespace collsim
