// Joins the transfers of a listing that the switches make one flow of.
#pragma once

#include <cstdint>
#include <span>

#include "sim/schedule/listing.h"

namespace collsim {

/// `program` has a plain send for each transfer, in `order`. A flow's transfers are in several lanes, so it gets a lane
/// of its own: they only signal that they are ready, and their lanes then wait for it to drain.
void join_switch_flows(Program& program, const Listing& listing, std::span<const std::int32_t> order);

}  // namespace collsim
