// NCCL's choice of algorithm and protocol.
#pragma once

#include <vector>

#include "sim/libraries/nccl/environment/environment.h"
#include "sim/libraries/nccl/search/profile.h"
#include "sim/libraries/nccl/tuning/call.h"
#include "sim/libraries/nccl/tuning/score.h"

namespace collsim::nccl {

/// Whether a collective has algorithms to choose from. The others are sets of sends and receives.
bool is_tuned(Collective collective);

/// Whether the environment leaves any way to run the call.
bool has_candidates(const Profile& profile, const Environment& environment, const Call& call);

/// Every eligible pair for a tuned collective, best first: NCCL takes the front one. Throws an InputError that gives
/// the reasons if the environment leaves none.
std::vector<Candidate> candidates(const Profile& profile, const Environment& environment, const Call& call);

}  // namespace collsim::nccl
