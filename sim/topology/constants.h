// The constants that say what a library costs on a machine. A file gives them under `constants`, and `--set` reaches
// them by name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "sim/core/error.h"
#include "sim/core/units.h"
#include "sim/topology/topology.h"

namespace collsim {

enum class Dimension : std::uint8_t { time, rate, share, number };

struct ConstantInfo {
  std::string_view name;
  Dimension dimension = Dimension::time;
  double assumed = 0;  ///< For a machine that does not give it: seconds, bytes a second, or a share of 1.
  std::string_view description;
};

std::span<const ConstantInfo> known_constants();
/// Throws an InputError with the choices.
const ConstantInfo& constant_named(std::string_view name, const Location& where = {});

/// A share is above 0 and at most 1.
double parse_constant(const ConstantInfo& constant, std::string_view text, const Location& where);
/// Text that parses back to exactly the same value.
std::string constant_text(const ConstantInfo& constant, double value);

/// The machine's own, or else the assumed one.
double value_of_constant(const Topology& topology, std::string_view name);
inline Duration time_constant(const Topology& topology, std::string_view name) {
  return Duration{value_of_constant(topology, name)};
}
inline Bandwidth rate_constant(const Topology& topology, std::string_view name) {
  return Bandwidth{value_of_constant(topology, name)};
}

}  // namespace collsim
