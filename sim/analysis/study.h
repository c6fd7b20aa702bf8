// One request on one network: what `run`, `compare` and `explain` have in common.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "sim/algorithms/registry.h"
#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/bounds/bounds.h"
#include "sim/core/lazy.h"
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

  LibraryName library() const { return library_; }
  /// The first group's; null for `ideal`.
  const Session* session() const { return sessions_.empty() ? nullptr : sessions_.front().get(); }

  /// These are for all the groups at once, and throw DoesNotApply. The library's own recipes, its choice first:
  std::vector<Recipe> recipes(Bytes size) const;
  /// And one of our algorithms, at the library's costs. Under `ideal`, its plan can be asked for only once.
  std::function<Recipe(Bytes size)> recipe_for(const Algorithm& algorithm) const;

  /// What a rank's buffer really holds: a barrier's holds nothing.
  Bytes data_in(Bytes size) const { return request_.collective == Collective::barrier ? Bytes{} : size; }
  /// Fills in all that does not depend on the algorithm.
  Result result_of(Bytes size, const Outcome& outcome, int calls, bool in_switches) const;

 private:
  Job job_of(std::size_t group) const;
  Bound bound_at(Bytes size, int calls, bool in_switches) const;
  const SizeMatrix* matrix() const { return request_.matrix ? &*request_.matrix : nullptr; }

  const Network& network_;
  const RunRequest& request_;
  LibraryName library_;
  std::vector<std::vector<Rank>> groups_;
  int rank_count_ = 0;
  std::vector<std::unique_ptr<const Session>> sessions_;  // For each group.
  std::array<Lazy<std::vector<Bounds>>, 2> bounds_;       // Without and with help from the switches.
};

}  // namespace collsim
