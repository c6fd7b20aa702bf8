// Finds the constants with which a library model best predicts measured times.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/fit/curve.h"

namespace collsim {

struct Unknown {
  std::string constant;
  std::string source;   ///< It is shared by the curves whose topologies have the constant from this file.
  double value = 0;     ///< Where the search starts, and then what it found. Above 0.
  double expected = 0;  ///< What it stays near if the measurements say little.
};

struct FitSettings {
  int most_iterations = 12;
  /// What it costs to be a factor of e from the expected value, as an error of every measured point.
  double caution = 0.0001;
};

/// Each constant above 0 that the curves' topologies give, once for each source, and expected to be as assumed.
std::vector<Unknown> unknowns_of(std::span<Curve* const> curves);

void set_constants(std::span<const Unknown> unknowns, Curve& curve);

/// Minimises the weighted mean of the losses of log(predicted / measured), by damped steps. That suits
/// data in which a few sites are far from the rest. The curves are left with the values found.
std::vector<Unknown> fit(std::span<Curve* const> curves, std::vector<Unknown> unknowns,
                         const FitSettings& settings = {});

}  // namespace collsim
