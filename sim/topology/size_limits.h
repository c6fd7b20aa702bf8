// How large a topology may be.
#pragma once

#include <cstdint>

#include "sim/core/error.h"
#include "sim/topology/topology.h"

namespace collsim {

inline constexpr int most_ranks = 1 << 20;
inline constexpr int most_devices = 1 << 23;
inline constexpr int most_links = 1 << 24;
/// In one link, and on one switch.
inline constexpr int most_cables = 1 << 16;
/// Of each kind.
inline constexpr int most_devices_in_node = 1 << 10;
/// Below this, a link is as good as cut.
inline constexpr double least_health = 1e-9;

/// How large a topology, or a piece of one, will be.
struct PartCount {
  std::int64_t devices = 0;
  std::int64_t links = 0;

  friend PartCount operator+(PartCount a, PartCount b) { return {a.devices + b.devices, a.links + b.links}; }
};

constexpr int divide_up(int amount, int divisor) { return (amount + divisor - 1) / divisor; }

/// Reserves memory for `more` parts, or refuses them if they would pass a limit.
void make_room(Topology& topology, PartCount more, const Location& where);

}  // namespace collsim
