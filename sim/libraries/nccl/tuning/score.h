// NCCL's own model of an algorithm and protocol (src/graph/tuning.cc).
#pragma once

#include "sim/libraries/nccl/tuning/choice.h"

namespace collsim::nccl {

/// The pair must be eligible.
Candidate score(Algorithm algorithm, Protocol protocol, const Profile& profile, Version version, const Call& call);

}  // namespace collsim::nccl
