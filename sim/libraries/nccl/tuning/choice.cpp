#include "sim/libraries/nccl/tuning/choice.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/libraries/nccl/tuning/eligibility.h"

namespace collsim::nccl {
namespace {

std::vector<Candidate> candidates_of(Algorithm algorithm, const Profile& profile, const Environment& environment,
                                     const Call& call) {
  std::vector<Candidate> found;
  if (obstacle_to(algorithm, profile, environment.version, call)) return found;
  for (const auto& [name, protocol] : protocol_names) {
    if (may_use(protocol, algorithm, profile, environment, call.collective)) {
      found.push_back(score(algorithm, protocol, profile, environment.version, call));
    }
  }
  return found;
}

std::vector<Candidate> eligible_pairs(const Profile& profile, const Environment& environment, const Call& call) {
  std::vector<Candidate> all;
  for (const auto& [name, algorithm] : algorithm_names) {
    if (!environment.algo.allows(call.collective, algorithm)) continue;
    const std::vector<Candidate> found = candidates_of(algorithm, profile, environment, call);
    all.insert(all.end(), found.begin(), found.end());
  }
  if (all.empty() && !environment.version.has_lists_by_collective())
    return candidates_of(Algorithm::ring, profile, environment, call);
  return all;
}

[[noreturn]] void refuse(const Profile& profile, const Environment& environment, const Call& call) {
  std::string reasons;
  std::vector<std::string_view> choices;
  for (const auto& [name, algorithm] : algorithm_names) {
    const auto obstacle = obstacle_to(algorithm, profile, environment.version, call);
    if (!obstacle) choices.push_back(name);
    if (!environment.algo.allows(call.collective, algorithm)) continue;
    reasons += fmt::format("; {} {}", name, obstacle.value_or("has none of the protocols in NCCL_PROTO"));
  }
  throw InputError{
      fmt::format("NCCL_ALGO and NCCL_PROTO leave no way to run {}{}; the algorithms that can are: {}. Releases before "
                  "2.24 fall back to Ring instead: see --library-version",
                  name_of(collective_names, call.collective), reasons, fmt::join(choices, ", "))};
}

}  // namespace

bool is_tuned(Collective collective) {
  return collective == Collective::all_reduce || collective == Collective::all_gather ||
         collective == Collective::reduce_scatter || collective == Collective::broadcast ||
         collective == Collective::reduce;
}

bool has_candidates(const Profile& profile, const Environment& environment, const Call& call) {
  return !eligible_pairs(profile, environment, call).empty();
}

std::vector<Candidate> candidates(const Profile& profile, const Environment& environment, const Call& call) {
  std::vector<Candidate> all = eligible_pairs(profile, environment, call);
  if (all.empty()) refuse(profile, environment, call);
  std::ranges::stable_sort(all, {}, &Candidate::score);
  return all;
}

}  // namespace collsim::nccl
