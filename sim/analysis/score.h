// What a comparison comes to: who wins where, and who is best over all its sizes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/compare.h"

namespace collsim {

/// Neighbouring sizes that one algorithm wins.
struct Win {
  std::string algorithm;
  Bytes from;
  Bytes to;         ///< Included.
  double lead = 1;  ///< The runner-up's time over the winner's, at the size where that is largest.
  /// Where it overtakes the winner before it, with both times taken as straight lines between the two nearest sizes.
  /// Unknown if those are far apart, or if the two tie at one of them.
  std::optional<Bytes> crossing;
};

/// From the smallest size to the largest.
std::vector<Win> winners_of(const Comparison& comparison);

/// Neighbouring sizes at which another of the library's own algorithms beats its choice.
struct Miss {
  std::string chosen;
  Win better;  ///< Its lead is over the choice.
};

std::vector<Miss> misses_of(const Comparison& comparison);

struct Score {
  std::string algorithm;
  Bandwidth mean_bandwidth;  ///< The algorithm bandwidth, with the same weight for each size.
};

/// Best first.
std::vector<Score> scores_of(const Comparison& comparison);

}  // namespace collsim
