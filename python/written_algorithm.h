// An algorithm that is written in Python, as the simulator sees it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "python/group_view.h"
#include "sim/analysis/own_algorithm.h"

namespace collsim::python {

/// What the algorithm wrote for one group: a `Schedule` of collsim/_algorithm.py.
struct Draft {
  int slots = 1;
  int stages = 1;
  std::string rows;                     ///< Packed, one for each transfer.
  std::vector<std::string> slot_lists;  ///< As in a schedule file.
};

/// Runs the Python function. It may throw DoesNotApply or Interrupted.
using Author = std::function<Draft(const std::shared_ptr<GroupView>&)>;

/// It asks the author once for each group, and again only if the author looked at a topology that has since changed.
std::shared_ptr<const OwnAlgorithm> written_algorithm(const std::string& name, Collective collective, Author author);

}  // namespace collsim::python
