// One algorithm, or a library's choice of algorithm, ready to be timed at any size.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "sim/analysis/study.h"
#include "sim/core/lazy.h"

namespace collsim {

/// Threads may share one.
class Contender {
 public:
  virtual ~Contender() = default;

  virtual std::string_view name() const = 0;
  /// What it would run at that size.
  virtual Plan plan(Bytes size) const = 0;
  /// It is sure to take at least this long.
  virtual Duration least_time(Bytes size) const = 0;
  /// What timing it adds to the progress.
  virtual std::int64_t work(Bytes size) const = 0;
  /// Gives nothing if it would go over the budget.
  virtual std::optional<Result> time(Bytes size, Budget budget) const = 0;
  /// The engine that can time this size more quickly together with others, if there is one.
  virtual const Engine* sweeper(Bytes /*size*/) const { return nullptr; }
  /// As `time`, for ascending sizes that have one sweeper. With no sweeper, there is only one size.
  virtual std::vector<std::optional<Result>> time_sweep(std::span<const Bytes> sizes, Budget budget) const {
    return {time(sizes.front(), budget)};
  }
  /// For a fit, which needs speed more than the last digit: a long pipeline goes on at the pace of its first chunks.
  virtual Duration rough_time(Bytes size) const = 0;
};

/// It plans each distinct recipe once, and keeps its engine.
class PlannedContender final : public Contender {
 public:
  /// One that is not the library's. Throws DoesNotApply.
  PlannedContender(const Study& study, const Planner& planner, Observer* observer = nullptr);
  /// One of the library's own; with no name, whichever it picks at each size.
  PlannedContender(const Study& study, std::string name, Observer* observer = nullptr);

  std::string_view name() const override { return name_; }
  Plan plan(Bytes size) const override;
  Duration least_time(Bytes size) const override;
  std::int64_t work(Bytes size) const override;
  std::optional<Result> time(Bytes size, Budget budget) const override;
  const Engine* sweeper(Bytes size) const override;
  std::vector<std::optional<Result>> time_sweep(std::span<const Bytes> sizes, Budget budget) const override;
  Duration rough_time(Bytes size) const override;

 private:
  struct Prepared {
    Prepared(const Study& study, Plan plan, Observer* observer);

    int stages;
    Engine engine;
  };

  const Prepared& prepare(const Recipe& recipe) const;
  /// Of one call.
  Scale scale_for(const Recipe& recipe, Bytes size) const;
  Result result_of(Bytes size, const Outcome& outcome) const;

  const Study& study_;
  std::string name_;
  bool is_librarys_;
  Observer* observer_;
  std::function<Recipe(Bytes size)> recipe_at_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<std::string, std::string, int, int>, Lazy<std::unique_ptr<Prepared>>> prepared_;
};

}  // namespace collsim
