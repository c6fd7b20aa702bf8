// The linear program that shares the data out among the trees found so far.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/synthesis/hops.h"

class ClpSimplex;

namespace collsim::synthesis {

/// Minimises the time of the busiest resource plus the trees' own costs, while the shares of each block add up to 1.
class PackingProgram {
 public:
  /// Times, costs and prices are all in multiples of `unit`.
  PackingProgram(int blocks, int resources, Duration unit);
  ~PackingProgram();

  /// Trees are numbered in the order in which they are added.
  void add_tree(int block, std::span<const Load> loads, double cost);
  void scale_costs(double factor);
  /// Goes on from the last solution, for at most about `most_work` steps. Gives the steps taken.
  std::int64_t solve(std::int64_t most_work);

  /// These three are of the last solution that was whole.
  double time() const { return solution_.front(); }
  double objective() const { return objective_; }
  /// 0 for a tree that was added since the last solution.
  double share(int tree) const;
  /// What the objective would gain if the resource had a unit less to do. These add up to 1.
  double price(int resource) const;
  /// A tree improves the solution if its cost, with its loads at their prices, is below this.
  double worth(int block) const;

 private:
  /// Trees that the solver has not seen yet, in its sparse form.
  struct Columns {
    std::vector<int> starts{0};
    std::vector<int> rows;
    std::vector<double> values;
    std::vector<double> costs;
  };

  void hand_over_columns();
  void keep_solution();

  int blocks_;
  Duration unit_;
  Columns new_;
  std::vector<double> solution_;
  double objective_ = 0;
  std::unique_ptr<ClpSimplex> simplex_;
};

}  // namespace collsim::synthesis
