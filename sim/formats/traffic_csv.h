// Traffic from a sheet with the columns id, src, dst, bytes and after.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/schedule/traffic.h"
#include "sim/topology/topology.h"

namespace collsim {

inline constexpr std::size_t most_traffic_lines = std::size_t{1} << 24;

/// One flow for each row, in order, between ranks of `topology` that are not cut, and with no circle of waits.
/// Anything else gets an InputError.
Traffic load_traffic(const std::string& path, const Topology& topology);

/// `source` stands for the file's name in errors.
Traffic parse_traffic(std::string_view text, const std::string& source, const Topology& topology);

}  // namespace collsim
