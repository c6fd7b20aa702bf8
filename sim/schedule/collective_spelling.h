// A collective's name, as people and other tools spell it.
#pragma once

#include <optional>
#include <string_view>

#include "sim/schedule/collective.h"

namespace collsim {

/// `all-reduce`, `allreduce` and `AllReduce` are the same, and `bcast` is `broadcast`.
std::optional<Collective> find_collective(std::string_view name);
/// The same, but it refuses an unknown name.
Collective collective_named(std::string_view name, const Location& where);

}  // namespace collsim
