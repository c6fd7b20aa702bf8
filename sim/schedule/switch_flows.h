// Joins the sends of a program that the switches make one flow of.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/schedule/program.h"

namespace collsim {

/// Plain sends, each of one transfer.
using SwitchFlow = std::vector<std::int32_t>;

/// A flow's sends are in several lanes, so it gets a lane of its own: they only signal that they are ready, and their
/// lanes then wait for it to drain.
void join_switch_flows(Program& program, std::span<const SwitchFlow> flows);

}  // namespace collsim
