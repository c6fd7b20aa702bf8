// Tries failures at one size, on all cores, and keeps what it finds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/analysis/faults/baseline.h"

namespace collsim {

/// Places in the list of failures.
using FailureIndexes = std::vector<std::size_t>;

class Inquiry {
 public:
  /// Both must outlive it.
  Inquiry(const Baseline& baseline, std::span<const Failure> failures)
      : baseline_{baseline}, failures_{failures}, aftermaths_(failures.size()) {}

  const Baseline& baseline() const { return baseline_; }
  std::span<const Failure> failures() const { return failures_; }
  bool knows(std::size_t index) const { return aftermaths_[index].has_value(); }
  /// It must be known.
  const Aftermath& aftermath(std::size_t index) const { return aftermaths_[index].value(); }

  /// Those whose aftermath is not yet known. Throws an InputError if they are too many.
  void simulate(FailureIndexes indexes);
  /// Takes a failure's aftermath to be that of a `known` one.
  void assume_same(std::size_t index, std::size_t known) { aftermaths_[index] = aftermaths_[known]; }
  /// Sets the colours of those failures, with no simulation. They are equal where the traffic is then routed alike.
  /// Throws an InputError if they are too many.
  void trace(const FailureIndexes& indexes, std::span<Colour> colours) const;

 private:
  void announce(std::int64_t work) const;
  void for_each(const FailureIndexes& indexes, std::int64_t work, const std::function<void(std::size_t)>& task) const;

  const Baseline& baseline_;
  std::span<const Failure> failures_;
  std::vector<std::optional<Aftermath>> aftermaths_;
};

}  // namespace collsim
