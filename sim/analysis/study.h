// One request on one network: what `run`, `compare` and `explain` have in common.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "sim/algorithms/registry.h"
#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/analysis/working_ranks.h"
#include "sim/bounds/bounds.h"
#include "sim/core/lazy.h"
#include "sim/engine/engine.h"

namespace collsim {

/// Makes plans that are not a library's: one of our algorithms, or a schedule from a file.
struct Planner {
  std::string name;
  std::function<Plan(const Job& job)> plan;
  std::optional<int> chunks;  ///< If the number is fixed.
  std::string protocol;       ///< NCCL's, if that is fixed.
};

/// Threads may share a study. The network and the request must outlive it.
class Study {
 public:
  /// Throws an InputError if the request can't be met by any algorithm, and WrongSchedule for a wrong one.
  Study(const Network& network, const RunRequest& request);

  const Network& network() const { return network_; }
  const RunRequest& request() const { return request_; }

  std::size_t group_count() const { return groups_.size(); }
  /// In all the groups.
  int rank_count() const { return rank_count_; }
  Job job_of(std::size_t group) const;
  Bound bound_at(Bytes size, int calls, bool in_switches) const;

  LibraryName library() const { return library_; }
  /// The first group's; null for `ideal`.
  const Session* session() const { return sessions_.empty() ? nullptr : sessions_.front().get(); }
  /// What the library would log of the first group's channels.
  std::vector<std::string> library_log() const {
    return session() != nullptr ? session()->log() : std::vector<std::string>{};
  }

  /// These are for all the groups at once, and throw DoesNotApply. The library's own recipes, its choice first:
  std::vector<Recipe> recipes(Bytes size) const;
  /// And one that is not the library's, at its costs. Under `ideal`, its plan can be asked for only once.
  std::function<Recipe(Bytes size)> recipe_for(const Planner& planner) const;

  /// What a rank's buffer really holds: a barrier's holds nothing.
  Bytes data_in(Bytes size) const { return request_.collective == Collective::barrier ? Bytes{} : size; }
  /// Fills in all that does not depend on the algorithm.
  Result result_of(Bytes size, const Outcome& outcome, int calls, bool in_switches) const;

 private:
  struct OtherSessions {
    LibraryOptions options;
    std::vector<std::unique_ptr<const Session>> sessions;  ///< For each group.
  };

  /// Sessions that are held to one protocol, while the study's own still choose. Null if the library has no such thing,
  /// or the user has chosen.
  std::shared_ptr<const OtherSessions> with_protocol(const std::string& protocol) const;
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
