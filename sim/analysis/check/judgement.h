// Whether measured times are those of a healthy machine.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/analysis/result.h"
#include "sim/core/names.h"

namespace collsim::checking {

enum class Health : std::uint8_t { normal, slow, too_fast };

inline constexpr auto health_names =
    std::to_array<Named<Health>>({{"normal", Health::normal}, {"slow", Health::slow}, {"too-fast", Health::too_fast}});

/// The times that healthy sites take.
struct NormalRange {
  Duration least;
  Duration most;
};

/// The likely range holds only eight in ten, so this is twice as wide.
NormalRange normal_range(const Result& expected);

struct Judgement {
  Health health = Health::normal;
  /// The places of the neighbouring sizes that are furthest from normal.
  int first = 0;
  int last = 0;
  double factor = 1;    ///< Their median of measured over expected time.
  double severity = 0;  ///< Above 1 if that is outside the normal range.

  /// For finding the worst, to which any slowness matters more than speed.
  std::pair<bool, double> gravity() const { return {health == Health::slow, severity}; }
};

/// One odd size is noise, so it goes by the medians of neighbouring sizes. The sizes must ascend.
Judgement judge(std::span<const Result> expected, std::span<const Duration> measured);

/// Whether a long sweep is clearly slower than expected at some sizes, and much faster at none, as under a mild fault.
bool leans_slow(std::span<const Result> expected, std::span<const Duration> measured);

/// Of at least one value.
double median_of(std::vector<double> values);

}  // namespace collsim::checking
