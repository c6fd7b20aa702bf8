#include "sim/analysis/timing.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "sim/analysis/parallel.h"
#include "sim/core/threads.h"

namespace collsim {
namespace {

/// Attempts that one contender times together.
struct Row {
  const Contender* contender = nullptr;
  std::vector<Bytes> sizes;
  std::vector<std::size_t> attempts;
};

std::vector<Row> rows_of(std::span<const Attempt> attempts) {
  // Each may have to plan first, which the cores share.
  std::vector<const Engine*> sweepers(attempts.size());
  in_parallel(attempts.size(),
              [&](std::size_t index) { sweepers[index] = attempts[index].contender->sweeper(attempts[index].size); });

  std::vector<std::size_t> by_size(attempts.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, {}, [&](std::size_t index) { return attempts[index].size; });
  std::vector<Row> rows;
  std::map<const Engine*, std::size_t> numbers;
  for (const std::size_t index : by_size) {
    const Engine* sweeper = sweepers[index];
    const std::size_t number =
        sweeper != nullptr ? numbers.try_emplace(sweeper, rows.size()).first->second : rows.size();
    if (number == rows.size()) rows.push_back({attempts[index].contender});
    rows[number].sizes.push_back(attempts[index].size);
    rows[number].attempts.push_back(index);
  }
  return rows;
}

std::int64_t work_of(const Row& row) {
  std::int64_t work = 0;
  for (const Bytes size : row.sizes) work += row.contender->work(size);
  return work;
}

}  // namespace

std::vector<std::optional<Result>> time_all(std::span<const Attempt> attempts, Budget budget, Progress* progress) {
  const std::vector<Row> rows = rows_of(attempts);
  std::vector<std::optional<Result>> results(attempts.size());
  do_all(
      rows.size(), progress, [&](std::size_t number) { return work_of(rows[number]); },
      [&](std::size_t number) {
        const Row& row = rows[number];
        std::vector<std::optional<Result>> timed = row.contender->time_sweep(row.sizes, budget);
        for (std::size_t place = 0; place < timed.size(); ++place)
          results[row.attempts[place]] = std::move(timed[place]);
      });
  return results;
}

}  // namespace collsim
