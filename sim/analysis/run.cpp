#include "sim/analysis/run.h"

#include <algorithm>
#include <set>

#include <spdlog/spdlog.h>

#include "sim/analysis/field.h"
#include "sim/analysis/timing.h"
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
  Race(const Field& field, Bytes size) : size_{size} {
    for (const auto& contender : field.contenders) {
      const Duration least = field.contenders.size() > 1 ? contender->least_time(size) : Duration{};
      entries_.push_back({contender.get(), entries_.size(), least});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::least_time);
  }

  bool is_over() const { return next_ == entries_.size(); }
  Attempt next() const { return {entries_[next_].contender, size_}; }

  /// Takes the result of `next`.
  void record(std::optional<Result> result) {
    const Entry& entry = entries_[next_++];
    if (!result) {
      untried_.push_back(entry);
    } else if (would_win(entry, result->time)) {
      best_ = std::move(result);
      best_place_ = entry.place;
    }
    while (!is_over() && !would_win(entries_[next_], entries_[next_].least_time)) ++next_;
    if (is_over() && !best_) refuse_as_all_too_large();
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

  Bytes size_;
  std::vector<Entry> entries_;
  std::size_t next_ = 0;
  std::vector<Entry> untried_;
  std::optional<Result> best_;
  std::size_t best_place_ = 0;
};

/// The races take their turns together, as a contender can time many sizes for the cost of a few.
void run_races(std::span<Race> races, Budget budget, Progress* progress) {
  std::vector<Race*> open;
  for (Race& race : races) open.push_back(&race);
  while (!open.empty()) {
    std::vector<Attempt> attempts(open.size());
    std::ranges::transform(open, attempts.begin(), &Race::next);
    std::vector<std::optional<Result>> results = time_all(attempts, budget, progress);
    for (std::size_t index = 0; index < open.size(); ++index) open[index]->record(std::move(results[index]));
    std::erase_if(open, std::mem_fn(&Race::is_over));
  }
}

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
  for (const Bytes size : request.sizes) races.emplace_back(field, size);
  run_races(races, field.budget(), request.options.progress);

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
