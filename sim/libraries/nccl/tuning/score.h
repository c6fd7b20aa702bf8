// NCCL's own model of an algorithm and protocol (src/graph/tuning.cc).
#pragma once

#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/version.h"
#include "sim/libraries/nccl/search/profile.h"
#include "sim/libraries/nccl/tuning/call.h"

namespace collsim::nccl {

/// The three figures are those of NCCL's own model. They rank the candidates, and predict nothing.
struct Candidate {
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  Duration latency;
  Bandwidth bandwidth;
  Duration score;
};

/// The pair must be eligible.
Candidate score(Algorithm algorithm, Protocol protocol, const Profile& profile, Version version, const Call& call);

}  // namespace collsim::nccl
