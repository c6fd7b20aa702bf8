// Minimum cuts of one graph, as many as a budget allows.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/bounds/graph.h"

namespace collsim::bounding {

/// For each vertex, what it costs to leave it outside a cut; if negative, what it costs to take it inside.
using Pulls = std::vector<Bandwidth>;
constexpr Bandwidth forced_in = Bandwidth::infinite();
constexpr Bandwidth forced_out = forced_in * -1;

class MinCut {
 public:
  /// The budget is in the steps of `Graph::work`. Nothing is built until a cut is asked for.
  MinCut(const Graph& graph, std::int64_t budget);
  ~MinCut();

  bool can_afford(int cuts) const { return cuts * price_ <= budget_; }
  /// The cut whose capacity and pulls cost least.
  Parts solve(const Pulls& pulls);

 private:
  class Solver;
  const Graph& graph_;
  std::int64_t budget_;
  std::int64_t price_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace collsim::bounding
