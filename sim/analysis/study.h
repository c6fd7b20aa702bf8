// One request on one network: what `run`, `compare` and `explain` have in common.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "sim/algorithms/registry.h"
#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/bounds/bounds.h"
#include "sim/core/lazy.h"
#include "sim/cost/demand.h"
#include "sim/engine/engine.h"

namespace collsim {

/// Those that are not cut.
std::vector<Rank> working_ranks(const Topology& topology);

/// Threads may share a study. The network and the request must outlive it.
class Study {
 public:
  /// Throws an InputError if the request can't be met by any algorithm.
  Study(const Network& network, const RunRequest& request);

  const Network& network() const { return network_; }
  const RunRequest& request() const { return request_; }

  /// For all the groups at once. Throws DoesNotApply.
  Plan plan(const Algorithm& algorithm) const;
  /// What a rank's buffer really holds: a barrier's holds nothing.
  Bytes data_in(Bytes size) const { return request_.collective == Collective::barrier ? Bytes{} : size; }
  /// Fills in all that does not depend on the algorithm.
  Result result_of(Bytes size, const Outcome& outcome, bool in_switches) const;

 private:
  void check_group(const std::vector<Rank>& group) const;
  Bound bound_at(Bytes size, bool in_switches) const;
  const SizeMatrix* matrix() const { return request_.matrix ? &*request_.matrix : nullptr; }

  const Network& network_;
  const RunRequest& request_;
  int root_;
  std::vector<std::vector<Rank>> groups_;
  std::vector<Rank> everyone_;
  std::array<Lazy<std::vector<Bounds>>, 2> bounds_;  // Without and with help from the switches.
};

/// An algorithm, planned for a study and ready to be timed at any size. Threads may share it.
class Contender {
 public:
  /// Throws DoesNotApply.
  Contender(const Study& study, const Algorithm& algorithm, Observer* observer = nullptr);

  std::string_view name() const { return name_; }
  /// It is sure to take at least this long.
  Duration least_time(Bytes size) const;
  /// What timing it adds to the progress.
  std::int64_t work(Bytes size) const { return engine_.work(scale_for(size)); }
  /// Gives nothing if it would go over the budget.
  std::optional<Result> time(Bytes size, Budget budget = {}) const;

 private:
  Contender(const Study& study, std::string_view name, Plan plan, Observer* observer);
  const Demand& demand() const;
  Scale scale_for(Bytes size) const;

  const Study& study_;
  std::string_view name_;
  int stages_;
  Engine engine_;
  Lazy<Demand> demand_;
};

}  // namespace collsim
