// What the program or the Python module brings to one call of a command, beside its words.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/progress.h"

namespace collsim {

struct OwnAlgorithm;
namespace yaml {
struct Value;
}

/// Inputs that are in memory. An operand or an option names one as it would a file or an algorithm.
struct HeldInputs {
  std::map<std::string, std::shared_ptr<const yaml::Value>, std::less<>> topologies;
  std::map<std::string, std::string, std::less<>> texts;  ///< Of traffic, matrices, workloads and price lists.
  std::vector<std::shared_ptr<const OwnAlgorithm>> algorithms;

  bool empty() const { return topologies.empty() && texts.empty() && algorithms.empty(); }

  /// Each gives null if the name is not one of these.
  const yaml::Value* topology(std::string_view name) const {
    const auto found = topologies.find(name);
    return found == topologies.end() ? nullptr : found->second.get();
  }
  const std::string* text(std::string_view name) const {
    const auto found = texts.find(name);
    return found == texts.end() ? nullptr : &found->second;
  }
};

inline const HeldInputs nothing_held;

/// All that it points to must outlive the call.
struct Caller {
  Progress* progress = nullptr;  ///< Counts transfers, and stops the call.
  Progress* designs = nullptr;   ///< Counts those of a sweep.
  bool shows_progress = false;   ///< One of those two, on a terminal.
  /// The path of the `collsim` program. Rows are kept for one build of it, so with none a sweep keeps no rows.
  std::string program;
  bool wants_json = false;    ///< Beside the format that the arguments ask for.
  bool has_keywords = false;  ///< Its user writes `schedule=` for `--schedule`.
  const HeldInputs* held = &nothing_held;

  /// Throws Interrupted if the call has been stopped.
  void check_for_stop() const {
    if (progress != nullptr) progress->advance(0);
  }
};

}  // namespace collsim
