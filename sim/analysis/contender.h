// One algorithm, or a library's choice of algorithm, ready to be timed at any size.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "sim/analysis/study.h"
#include "sim/core/lazy.h"
#include "sim/cost/demand.h"

namespace collsim {

/// It plans each distinct recipe once, and keeps its engine. Threads may share it.
class Contender {
 public:
  /// One that is not the library's. Throws DoesNotApply.
  Contender(const Study& study, const Planner& planner, Observer* observer = nullptr);
  /// One of the library's own; with no name, whichever it picks at each size.
  Contender(const Study& study, std::string name, Observer* observer = nullptr);

  std::string_view name() const { return name_; }
  /// What it would run at that size.
  Plan plan(Bytes size) const;
  /// It is sure to take at least this long.
  Duration least_time(Bytes size) const;
  /// What timing it adds to the progress.
  std::int64_t work(Bytes size) const;
  /// Gives nothing if it would go over the budget.
  std::optional<Result> time(Bytes size, Budget budget = {}) const;
  /// For a fit, which needs speed more than the last digit: a long pipeline goes on at the pace of its first chunks.
  Duration rough_time(Bytes size) const;

 private:
  struct Prepared {
    Prepared(const Study& study, Plan plan, Observer* observer);

    int stages;
    Engine engine;
    Lazy<Demand> demand;
  };

  const Prepared& prepare(const Recipe& recipe) const;
  const Demand& demand_for(const Prepared& prepared) const;
  /// Of one call.
  Scale scale_for(const Recipe& recipe, Bytes size) const;

  const Study& study_;
  std::string name_;
  bool is_librarys_;
  Observer* observer_;
  std::function<Recipe(Bytes size)> recipe_at_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<std::string, std::string, int, int>, Lazy<std::unique_ptr<Prepared>>> prepared_;
};

}  // namespace collsim
