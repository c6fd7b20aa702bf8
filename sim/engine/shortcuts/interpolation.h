// Times a sweep from a few of its sizes, wherever their times lie on one line.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/engine/simulation.h"

namespace collsim {

/// Whether it has one or two steps, in which nearly all send to all. With narrower or more steps, the time can have a
/// bump between three sizes that are exactly in line.
bool can_be_interpolated(const Schedule& schedule);

/// An outcome for each of the factors, which ascend. It calls `run` for the first, the middle and the last, and then
/// for the middle of each half that is not straight, perhaps from several threads at once. Runs that simulate
/// no more transfers than `least_simulated` are quick as they are, and are all made.
std::vector<std::optional<Outcome>> interpolate(std::span<const double> factors, std::int64_t least_simulated,
                                                const std::function<std::optional<Outcome>(double factor)>& run);

}  // namespace collsim
