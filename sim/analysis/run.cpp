#include "sim/analysis/run.h"

#include <algorithm>
#include <set>

#include <spdlog/spdlog.h>

#include "sim/analysis/field.h"
#include "sim/analysis/parallel.h"
#include "sim/core/threads.h"

namespace collsim {
namespace {

/// A contender at one size.
struct Entry {
  const Contender* contender = nullptr;
  std::size_t place = 0;  ///< In the field; the first wins a tie.
  Duration least_time;
};

/// Finds the fastest at one size. It tries the most promising first, and skips those that can't beat the best so far.
class Race {
 public:
  Race(const Field& field, Bytes size, Progress* progress) : budget_{field.budget()}, size_{size}, progress_{progress} {
    for (const auto& contender : field.contenders) {
      const Duration least = field.contenders.size() > 1 ? contender->least_time(size) : Duration{};
      entries_.push_back({contender.get(), entries_.size(), least});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::least_time);
  }

  /// Of the favourite. The others announce their own, if they get to run.
  std::int64_t work() const { return entries_.front().contender->work(size_); }

  void run() {
    for (const Entry& entry : entries_) {
      if (!would_win(entry, entry.least_time)) continue;
      if (progress_ != nullptr && &entry != &entries_.front()) progress_->announce(entry.contender->work(size_));
      std::optional<Result> result = entry.contender->time(size_, budget_);
      if (!result) {
        untried_.push_back(entry);
      } else if (would_win(entry, result->time)) {
        best_ = std::move(result);
        best_place_ = entry.place;
      }
    }
    if (!best_) refuse_as_all_too_large();
  }

  const Result& winner() const { return *best_; }

  /// Those that were too large to try, and that might have been faster.
  void add_doubts(std::set<std::string_view>& names) const {
    for (const Entry& entry : untried_) {
      if (is_faster(entry.least_time, best_->time)) names.insert(entry.contender->name());
    }
  }

 private:
  bool would_win(const Entry& entry, Duration time) const {
    return !best_ || is_faster(time, best_->time) || (entry.place < best_place_ && !is_faster(best_->time, time));
  }

  Budget budget_;
  Bytes size_;
  Progress* progress_;
  std::vector<Entry> entries_;
  std::vector<Entry> untried_;
  std::optional<Result> best_;
  std::size_t best_place_ = 0;
};

}  // namespace

std::vector<Result> run(const Topology& topology, const RunRequest& request) {
  const Network network{topology};
  const Study study{network, request};
  const Field field = field_of(study, request.algorithm);
  if (field.contenders.size() > 1) {
    // The first call surveys the whole schedule, so let the cores share that.
    in_parallel(field.contenders.size(), [&](std::size_t index) { field.contenders[index]->least_time(1_B); });
  }
  std::vector<Race> races;
  for (const Bytes size : request.sizes) races.emplace_back(field, size, request.options.progress);
  do_all(
      races.size(), request.options.progress, [&](std::size_t race) { return races[race].work(); },
      [&](std::size_t race) { races[race].run(); });

  std::vector<Result> results;
  std::set<std::string_view> doubts;
  for (const Race& race : races) {
    results.push_back(race.winner());
    race.add_doubts(doubts);
  }
  for (const std::string_view name : doubts) spdlog::warn("{} might be faster, but {}", name, too_large_reason(name));
  return results;
}

}  // namespace collsim
