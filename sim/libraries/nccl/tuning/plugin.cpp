#include "sim/libraries/nccl/tuning/plugin.h"

#include <algorithm>
#include <bit>
#include <set>

namespace collsim::nccl {
namespace {

/// Latencies count for nothing long before this.
constexpr std::uint64_t largest_size_scored = std::uint64_t{1} << 50U;
/// Of a communicator that is not known, the calls up to this size get LL.
constexpr std::uint64_t largest_small_call = 256 * 1024 - 1;

Call at_size(Call call, std::uint64_t size) {
  call.size = Bytes{static_cast<double>(size)};
  return call;
}

const TunerRule* matching_rule(const TunerConfig& config, const Profile& profile, Collective collective,
                               std::uint64_t size, std::span<const Candidate> ranked) {
  const auto fits = [](int wanted, int actual) { return wanted == TunerRule::any || wanted == actual; };
  for (const TunerRule& rule : config.rules) {
    const auto is_named = [&](const Candidate& candidate) {
      return candidate.algorithm == rule.choice.algorithm && candidate.protocol == rule.choice.protocol;
    };
    if (rule.collective == collective && rule.covers(size) && fits(rule.nodes, profile.nodes) &&
        fits(rule.ranks, profile.ranks) && std::ranges::any_of(ranked, is_named))
      return &rule;
  }
  return nullptr;
}

/// Whether some data types or operations rule it out.
bool is_choosy(const TunerRule& rule) {
  const Algorithm algorithm = rule.choice.algorithm;
  return rule.collective != Collective::all_gather && (uses_nvls(algorithm) || algorithm == Algorithm::pat);
}

void append(std::vector<TunerRule>& rules, std::vector<TunerRule> more, const char* remark) {
  if (more.empty()) return;
  more.front().remark = remark;
  rules.insert(rules.end(), more.begin(), more.end());
}

std::vector<TunerRule> rules_for(const Call& call, std::vector<TunerRule> changes, const Profile& profile,
                                 const Environment& environment) {
  std::vector<TunerRule> rules;
  append(rules, std::move(changes), "Faster than NCCL's choice.");
  if (has_candidates(profile, environment, call))
    append(rules, rules_of_own_choice(profile, environment, call), "NCCL's own choices.");
  Call average = call;
  average.operation = Operation::avg;
  if (std::ranges::any_of(rules, is_choosy) && has_candidates(profile, environment, average)) {
    append(rules, rules_of_own_choice(profile, environment, average),
           "NCCL's own choices where the data type or the operation rules out those above.");
  }
  const Algorithm for_small = call.collective == Collective::all_reduce ? Algorithm::tree : Algorithm::ring;
  append(rules, {{call.collective, 0, largest_small_call, {for_small, Protocol::ll}}, {call.collective}},
         "Any other communicator, which would otherwise get one channel. These are not tuned.");
  return rules;
}

}  // namespace

Choice choose(const Profile& profile, const Environment& environment, const Call& call,
              std::span<const Candidate> ranked) {
  const Candidate& own = ranked.front();
  if (!environment.tuner) return {own.algorithm, own.protocol};
  const auto size = static_cast<std::uint64_t>(call.size.value());
  const TunerRule* rule = matching_rule(*environment.tuner, profile, call.collective, size, ranked);
  return rule != nullptr ? rule->choice : Choice{own.algorithm, own.protocol, 1};
}

std::optional<std::uint64_t> first_unmatched_size(const Profile& profile, const Environment& environment, Call call) {
  if (!environment.tuner || !is_tuned(call.collective) || !has_candidates(profile, environment, call)) return {};
  const std::vector<Candidate> ranked = candidates(profile, environment, call);
  std::set<std::uint64_t> edges{1};
  for (const TunerRule& rule : environment.tuner->rules) {
    if (rule.most < largest_size_scored) edges.insert(rule.most + 1);
  }
  for (const std::uint64_t size : edges) {
    if (matching_rule(*environment.tuner, profile, call.collective, size, ranked) == nullptr) return size;
  }
  return {};
}

std::vector<TunerRule> rules_of_own_choice(const Profile& profile, const Environment& environment, Call call) {
  const auto choice_at = [&](std::uint64_t size) {
    const Candidate best = candidates(profile, environment, at_size(call, size)).front();
    return Choice{best.algorithm, best.protocol};
  };
  // Between two powers of two the scores are straight lines, so each pair wins in one stretch.
  std::vector<TunerRule> rules;
  for (std::uint64_t least = 0; least < largest_size_scored;) {
    const Choice choice = choice_at(least);
    std::uint64_t most = least;
    std::uint64_t beyond = std::bit_ceil(least + 1);
    for (std::uint64_t probe = beyond - 1; probe > most; probe = most + (beyond - most) / 2) {
      if (choice_at(probe) == choice) {
        most = probe;
      } else {
        beyond = probe;
      }
    }
    if (rules.empty() || rules.back().choice != choice)
      rules.push_back({call.collective, least, most, choice, profile.nodes, profile.ranks});
    rules.back().most = most;
    least = most + 1;
  }
  rules.back().most = TunerRule::largest_size;
  return rules;
}

TunerConfig complete_config(std::span<const TunerRule> changes, const Profile& profile, const Environment& environment,
                            Call call) {
  TunerConfig config;
  for (const auto& [name, collective] : collective_names) {
    if (!is_tuned(collective)) continue;
    call.collective = collective;
    std::vector<TunerRule> own{changes.begin(), changes.end()};
    std::erase_if(own, [&](const TunerRule& rule) { return rule.collective != call.collective; });
    const std::vector<TunerRule> rules = rules_for(call, std::move(own), profile, environment);
    config.rules.insert(config.rules.end(), rules.begin(), rules.end());
  }
  return config;
}

}  // namespace collsim::nccl
