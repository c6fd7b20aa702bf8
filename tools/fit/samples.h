// Measured points beside their predictions, and what they add up to.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/result.h"
#include "sim/formats/measurements.h"
#include "sim/topology/topology.h"

namespace collsim {

struct Sample {
  const MeasuredRun* run = nullptr;
  Span span = Span::one_domain;
  double weight = 1;
  Duration measured;
  Result fitted;
  Duration left_out;  ///< Predicted by a fit that did not see its source; with no folds, the same as `fitted`.
};

/// By library and span, and then by machine and size, in Markdown.
std::string error_tables(std::span<const Sample> samples);
std::string samples_csv(std::span<const Sample> samples);

/// For each machine, where eight in ten of the measured times fell, as factors of the left-out predictions.
std::map<std::string, std::vector<LikelyRange>> likely_ranges(std::span<const Sample> samples);

}  // namespace collsim
