#include "sim/synthesis/packing_program.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <ClpSimplex.hpp>

namespace collsim::synthesis {
namespace {

// The time is the first variable, and the trees follow. The rows are the blocks, and then the resources.
constexpr int first_tree_column = 1;

}  // namespace

PackingProgram::PackingProgram(int blocks, int resources, Duration unit)
    : blocks_{blocks}, unit_{unit}, simplex_{std::make_unique<ClpSimplex>()} {
  simplex_->setLogLevel(0);
  simplex_->scaling(0);
  simplex_->resize(blocks + resources, 0);
  for (int block = 0; block < blocks; ++block) simplex_->setRowBounds(block, 1, 1);
  for (int row = blocks; row < blocks + resources; ++row) {
    simplex_->setRowBounds(row, -COIN_DBL_MAX, 0);
    new_.rows.push_back(row);
    new_.values.push_back(-1);
  }
  new_.starts.push_back(resources);
  new_.costs.push_back(1);
  hand_over_columns();
}

PackingProgram::~PackingProgram() = default;

void PackingProgram::add_tree(int block, std::span<const Load> loads, double cost) {
  new_.rows.push_back(block);
  new_.values.push_back(1);
  for (const Load& load : loads) {
    new_.rows.push_back(blocks_ + load.resource);
    new_.values.push_back(load.per_byte / unit_);
  }
  new_.starts.push_back(static_cast<int>(new_.rows.size()));
  new_.costs.push_back(cost);
}

void PackingProgram::hand_over_columns() {
  const Columns columns = std::exchange(new_, {});
  if (columns.costs.empty()) return;
  // With no bounds given, each is at least 0.
  simplex_->addColumns(static_cast<int>(columns.costs.size()), nullptr, nullptr, columns.costs.data(),
                       columns.starts.data(), columns.rows.data(), columns.values.data());
}

void PackingProgram::scale_costs(double factor) {
  hand_over_columns();
  for (int column = first_tree_column; column < simplex_->numberColumns(); ++column)
    simplex_->setObjectiveCoefficient(column, factor * simplex_->getObjCoefficients()[column]);
}

std::int64_t PackingProgram::solve(std::int64_t most_work) {
  hand_over_columns();
  // The trees in the basis make a dense matrix.
  const std::int64_t dense = std::min(simplex_->numberRows(), simplex_->numberColumns());
  const std::int64_t work_of_a_pivot =
      std::int64_t{20} * simplex_->numberRows() + simplex_->getNumElements() + dense * dense;
  constexpr std::int64_t no_limit = std::numeric_limits<int>::max();
  const std::int64_t pivots = solution_.empty() ? no_limit : most_work / work_of_a_pivot;
  simplex_->setMaximumIterations(static_cast<int>(std::clamp<std::int64_t>(pivots, 1, no_limit)));
  simplex_->primal();
  keep_solution();
  constexpr int pivots_to_start = 20;
  return (simplex_->numberIterations() + pivots_to_start) * work_of_a_pivot;
}

/// A solver that is stopped early may be in the middle of restoring the constraints.
void PackingProgram::keep_solution() {
  constexpr double tolerance = 1e-4;
  const double* values = simplex_->getColSolution();
  std::vector<double> solution(values, values + simplex_->numberColumns());
  for (double& value : solution) value = std::max(value, 0.0);
  std::vector<double> rows(simplex_->numberRows());
  simplex_->matrix()->times(solution.data(), rows.data());
  const bool is_whole =
      std::all_of(rows.begin(), rows.begin() + blocks_, [](double sum) { return std::abs(sum - 1) < tolerance; });
  const bool fits = *std::max_element(rows.begin() + blocks_, rows.end()) < tolerance;
  if (solution_.empty() || (is_whole && fits)) solution_ = std::move(solution);
  objective_ = std::inner_product(solution_.begin(), solution_.end(), simplex_->getObjCoefficients(), 0.0);
}

double PackingProgram::share(int tree) const {
  const int column = first_tree_column + tree;
  return column < std::ssize(solution_) ? solution_[column] : 0;
}

double PackingProgram::price(int resource) const { return std::max(-simplex_->getRowPrice()[blocks_ + resource], 0.0); }
double PackingProgram::worth(int block) const { return simplex_->getRowPrice()[block]; }

}  // namespace collsim::synthesis
