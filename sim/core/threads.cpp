#include "sim/core/threads.h"

#include <future>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "sim/core/listener.h"
#include "sim/core/read_watcher.h"

namespace collsim {
namespace {

// ThreadSanitizer can't see how a TBB that was built without it hands work over, and would take each handover for a
// race. So under it, loops run on plain threads.
#ifdef COLLSIM_PLAIN_THREADS
constexpr bool uses_tbb = false;
#else
constexpr bool uses_tbb = true;
#endif

/// Neighbouring tasks never share a thread, so a race between them shows however short they are.
void on_two_plain_threads(std::size_t count, const std::function<void(std::size_t)>& task) {
  const auto do_every_other = [&](std::size_t first) {
    for (std::size_t index = first; index < count; index += 2) task(index);
  };
  std::future<void> odd = std::async(count > 1 ? std::launch::async : std::launch::deferred, do_every_other, 1);
  do_every_other(0);
  odd.get();
}

}  // namespace

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  const auto do_task = [&task, listener = Listening::current(), watcher = WatchingReads::current()](std::size_t index) {
    const Listening listening{listener};
    const WatchingReads watching{watcher};
    task(index);
  };
  if (!uses_tbb) return on_two_plain_threads(count, do_task);
  // By default an exception in an outer loop would cancel this one, which would then return as if it were whole.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::parallel_for(std::size_t{0}, count, do_task, tbb::simple_partitioner{}, context);
}

void in_parallel(const std::function<void()>& one, const std::function<void()>& other) {
  in_parallel(2, [&](std::size_t index) { index == 0 ? one() : other(); });
}

void in_isolation(const std::function<void()>& work) { uses_tbb ? tbb::this_task_arena::isolate(work) : work(); }

void on_cores(int count, const std::function<void()>& work) {
  uses_tbb ? tbb::task_arena{count}.execute(work) : work();
}

int usable_cores() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace collsim
