// The algorithm `synthesized`: at each size, the fastest of the schedules made for this graph and the built-in ones.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "sim/analysis/entrants.h"
#include "sim/synthesis/synthesizer.h"

namespace collsim {

class Synthesized final : public Contender {
 public:
  /// One for each group.
  using Designs = std::vector<ScheduleDesign>;

  struct Winner {
    Result result;  ///< Under the name of the built-in algorithm, if it is one.
    const Contender* contender = nullptr;
    Designs designs;  ///< Empty for a built-in algorithm.
  };

  /// Searches the graph, once for all sizes. Throws DoesNotApply.
  explicit Synthesized(const Study& study, Observer* observer = nullptr);

  /// Simulates the most promising designs, and every built-in algorithm that might beat them. One of those wins only
  /// if its result `may_win`.
  Winner race(Bytes size, const std::function<bool(const Result&)>& may_win = {}) const;
  /// Of the first group.
  const Synthesizer& synthesizer() const { return *synthesizers_.front(); }
  /// The bound's growth with the size.
  Duration bound_for_a_byte() const;
  /// What the library adds to the latency of a step.
  Duration overhead(Bytes size) const;

  std::string_view name() const override { return synthesized_name; }
  Plan plan(Bytes size) const override { return race(size).contender->plan(size); }
  Duration least_time(Bytes size) const override;
  /// A race announces its own.
  std::int64_t work(Bytes /*size*/) const override { return 0; }
  std::optional<Result> time(Bytes size, Budget budget) const override;
  Duration rough_time(Bytes size) const override { return race(size).result.time; }

 private:
  struct Prospect {
    Designs designs;
    Duration guess;
    double effort = 0;
  };

  std::vector<Prospect> prospects(Bytes size) const;
  void try_designs(const std::vector<Prospect>& prospects, Bytes size, std::optional<Winner>& best) const;
  Planner planner_of(const Designs& designs) const;
  const Contender& contender_for(const Designs& designs) const;
  std::optional<Result> simulate(const Contender& contender, Bytes size, Budget budget = {}) const;
  Result observe(const Winner& winner, Bytes size) const;

  const Study& study_;
  Observer* observer_;
  std::vector<std::unique_ptr<const Synthesizer>> synthesizers_;  // For each group.
  Field rivals_;
  mutable std::mutex mutex_;
  mutable std::map<Designs, Lazy<std::unique_ptr<Contender>>> designed_;
};

/// A winner's result, as users see it.
Result as_synthesized(Result result);

}  // namespace collsim
