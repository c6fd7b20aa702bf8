// Which algorithms and protocols NCCL considers for a call.
#pragma once

#include <optional>
#include <string_view>

#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/search/profile.h"
#include "sim/libraries/nccl/tuning/call.h"

namespace collsim::nccl {

/// What rules an algorithm out, NCCL_ALGO aside, as words that follow its name: "serves only all-reduce".
std::optional<std::string_view> obstacle_to(Algorithm algorithm, const Profile& profile, Version version,
                                            const Call& call);

/// Whether the algorithm has the protocol, and NCCL_PROTO or the default allows it.
bool may_use(Protocol protocol, Algorithm algorithm, const Profile& profile, const Environment& environment,
             Collective collective);

}  // namespace collsim::nccl
