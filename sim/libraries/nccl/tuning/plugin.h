// NCCL's example tuner plugin (plugins/tuner/example/plugin.c): what it makes of rules, and rules that are safe for it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/tuning/choice.h"

namespace collsim::nccl {

/// How a call runs, under the environment's rules if it has any. `ranked` are its candidates. A call that no rule
/// matches gets NCCL's own pair on one channel, which the plugin presets.
Choice choose(const Profile& profile, const Environment& environment, const Call& call,
              std::span<const Candidate> ranked);

/// The least size, if any, at which none of the environment's rules matches such a call.
std::optional<std::uint64_t> first_unmatched_size(const Profile& profile, const Environment& environment, Call call);

/// No rule can leave the choice to NCCL, so these spell out what it would choose for such a call at every size.
std::vector<TunerRule> rules_of_own_choice(const Profile& profile, const Environment& environment, Call call);

/// `changes`, and after them rules for all else that the plugin may be asked: every tuned collective, size, data type
/// and communicator. `call` gives the data type and the operation.
TunerConfig complete_config(std::span<const TunerRule> changes, const Profile& profile, const Environment& environment,
                            Call call);

}  // namespace collsim::nccl
