// What an algorithm that is written in Python may know of its job.
#pragma once

#include <optional>
#include <vector>

#include "sim/algorithms/job.h"
#include "sim/routing/router.h"

namespace collsim::python {

/// Its members are numbered from the root. Python may keep it for longer than the job lasts, so it can be closed.
class GroupView {
 public:
  explicit GroupView(const Job& job);

  const std::vector<Rank>& ranks() const { return ranks_; }

  /// These look at the topology, and throw std::runtime_error once the view is closed.
  std::vector<std::optional<int>> node_of_each();
  std::optional<PathSummary> path(int from, int to);
  std::vector<int> neighbours(int member);

  void close();
  bool has_looked() const { return has_looked_; }

 private:
  const Network& network();
  Router& router();
  Rank rank_of(int member) const;

  const Network* network_;
  std::vector<Rank> ranks_;
  std::optional<Router> router_;
  bool has_looked_ = false;
};

}  // namespace collsim::python
