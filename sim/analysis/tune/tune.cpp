#include "sim/analysis/tune/tune.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/parallel.h"
#include "sim/analysis/tune/trials.h"
#include "sim/libraries/nccl/model/session.h"
#include "sim/libraries/nccl/search/communicator.h"
#include "sim/libraries/nccl/tuning/plugin.h"
#include "sim/libraries/nccl/tuning/work.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

using nccl::Choice;
using nccl::TunerRule;

/// No range of errors is trusted to be narrower.
constexpr double least_margin = 1.05;
/// A ring of LL on two channels took this much longer than the model says, on 64 nodes of B200
/// (github.com/togethercomputer/together-dgxc-benchmarking).
constexpr double margin_of_ll_ring = 2.54;
/// A choice takes the lead only if it is this much faster, so that near ties go to the plainer one.
constexpr double lead = 1.01;
/// How often a rule's reach is halved before it is given up.
constexpr int tries_at_reach = 3;

Bytes as_bytes(std::uint64_t size) { return Bytes{static_cast<double>(size)}; }
std::uint64_t as_count(Bytes size) { return static_cast<std::uint64_t>(size.value()); }

/// The gain must outlast either time being at the wrong end of its likely range.
double margin_of(const Result& usual, const Result& fastest, int nodes) {
  const auto ll_rings = [](const Result& result) {
    return result.algorithm == "ring" && result.protocol == "LL" ? result.channels : 0;
  };
  const bool strains_network = nodes > 1 && ll_rings(fastest) > ll_rings(usual);
  return std::max({strains_network ? margin_of_ll_ring : least_margin, usual.time / usual.likely->low,
                   fastest.likely->high / fastest.time});
}

RunRequest for_collective(RunRequest request, Collective collective) {
  request.collective = collective;
  return request;
}

/// Threads may share one.
class CollectiveTuner {
 public:
  CollectiveTuner(const Network& network, const RunRequest& request, const nccl::Communicator& communicator,
                  const nccl::Call& call)
      : profile_{communicator.profile()},
        environment_{communicator.environment()},
        call_{call},
        own_rules_{nccl::rules_of_own_choice(profile_, environment_, call)},
        trials_{network, for_collective(request, call.collective)} {}

  TunedCall tune(Bytes size) const {
    const Choice own = own_rule_at(as_count(size)).choice;
    TunedCall tuned{.usual = trials_.time(own, size)};
    tuned.choice = search(own, tuned.usual.time, size);
    tuned.fastest = tuned.choice == own ? tuned.usual : trials_.time(tuned.choice, size);
    if (tuned.fastest.time >= tuned.usual.time) {
      tuned.fastest = tuned.usual;
      tuned.choice = own;
    }
    tuned.fastest.is_chosen = tuned.choice == own;
    tuned.margin = margin_of(tuned.usual, tuned.fastest, profile_.nodes);
    if (tuned.is_changed()) add_settings(tuned);
    return tuned;
  }

  /// It reaches at most to half and twice the size, and neither to another of `sizes` nor past a size at which NCCL
  /// changes its own mind.
  TunerRule rule_around(std::uint64_t size, const Choice& choice, const std::set<std::uint64_t>& sizes) const {
    TunerRule rule = own_rule_at(size);
    const auto place = sizes.find(size);
    const std::uint64_t below = place == sizes.begin() ? 0 : *std::prev(place);
    const std::uint64_t above = std::next(place) == sizes.end() ? 2 * size : *std::next(place);
    rule.least = reach(choice, size, std::max({rule.least, below + 1, size / 2 + 1}));
    rule.most = reach(choice, size, std::min({rule.most, above - 1, 2 * size - 1}));
    rule.choice = choice;
    return rule;
  }

 private:
  const TunerRule& own_rule_at(std::uint64_t size) const {
    return *std::ranges::find_if(own_rules_, [&](const TunerRule& rule) { return rule.covers(size); });
  }

  nccl::Call call_at(Bytes size) const { return {call_.collective, size, call_.type, call_.operation}; }

  int channels_used(const Choice& choice, Bytes size) const {
    return nccl::divide_work(profile_, environment_, call_at(size), choice.algorithm, choice.protocol, choice.channels)
        .channels;
  }

  int most_channels(nccl::Algorithm algorithm) const {
    const bool is_nvls = algorithm == nccl::Algorithm::nvls || algorithm == nccl::Algorithm::nvls_tree;
    return is_nvls ? profile_.nvls_channels : profile_.channels;
  }

  /// Every pair on NCCL's count of channels and on all, and then the best pair on half or twice as many for as long as
  /// that helps.
  Choice search(const Choice& own, Duration own_time, Bytes size) const {
    Choice best = own;
    Duration best_time = own_time;
    std::set<Choice> tried{{own.algorithm, own.protocol, channels_used(own, size)}};
    const auto attempt = [&](const Choice& choice) {
      if (!tried.insert({choice.algorithm, choice.protocol, channels_used(choice, size)}).second) return;
      if (trials_.least_time(choice, size) * lead >= best_time) return;
      const Duration time = trials_.rough_time(choice, size);
      if (time * lead >= best_time) return;
      best = choice;
      best_time = time;
    };
    const std::vector<nccl::Candidate> pairs = nccl::candidates(profile_, environment_, call_at(size));
    for (const nccl::Candidate& pair : pairs) attempt({pair.algorithm, pair.protocol});
    for (const nccl::Candidate& pair : pairs) attempt({pair.algorithm, pair.protocol, most_channels(pair.algorithm)});
    for (std::optional<Choice> before; before != best;) {
      const Choice start = best;
      before = start;
      const int used = channels_used(start, size);
      attempt({start.algorithm, start.protocol, (used + 1) / 2});
      attempt({start.algorithm, start.protocol, std::min(2 * used, most_channels(start.algorithm))});
    }
    return best;
  }

  /// The furthest size towards `edge` at which the choice was seen to be no slower than NCCL's.
  std::uint64_t reach(const Choice& choice, std::uint64_t size, std::uint64_t edge) const {
    const Choice own = own_rule_at(size).choice;
    for (int tries = 0; tries < tries_at_reach && edge != size; ++tries, edge = (edge + size) / 2) {
      if (trials_.rough_time(choice, as_bytes(edge)) <= trials_.rough_time(own, as_bytes(edge))) return edge;
    }
    return size;
  }

  void add_settings(TunedCall& tuned) const {
    const Choice& choice = tuned.choice;
    std::string scope;
    if (environment_.version.has_lists_by_collective()) {
      scope = fmt::format("{}:", name_of(collective_names, call_.collective));
      std::erase(scope, '-');
    }
    tuned.settings = {fmt::format("NCCL_ALGO={}{}", scope, name_of(nccl::algorithm_names, choice.algorithm)),
                      fmt::format("NCCL_PROTO={}{}", scope, name_of(nccl::protocol_names, choice.protocol))};
    const int unasked = channels_used({choice.algorithm, choice.protocol}, tuned.usual.size);
    tuned.needs_plugin = tuned.fastest.channels > unasked;
    if (tuned.fastest.channels < unasked) {
      tuned.settings.push_back(fmt::format(
          "{}={}", environment_.version.minor < 17 ? "NCCL_MAX_NCHANNELS" : "NCCL_MAX_CTAS", choice.channels));
    }
  }

  const nccl::Profile& profile_;
  const nccl::Environment& environment_;
  nccl::Call call_;
  std::vector<TunerRule> own_rules_;
  ChoiceTrials trials_;
};

/// In order, with none overlapping, and neighbours that agree made one.
std::vector<TunerRule> joined(const std::vector<std::optional<TunerRule>>& found) {
  std::map<std::tuple<Collective, std::uint64_t, std::uint64_t>, TunerRule> sorted;
  for (const std::optional<TunerRule>& rule : found) {
    if (rule) sorted.try_emplace({rule->collective, rule->least, rule->most}, *rule);
  }
  std::vector<TunerRule> rules;
  for (auto& [key, rule] : sorted) {
    const bool touches =
        !rules.empty() && rules.back().collective == rule.collective && rules.back().most + 1 >= rule.least;
    if (touches && rules.back().choice == rule.choice) {
      rules.back().most = rule.most;
    } else {
      if (touches) rule.least = rules.back().most + 1;
      rules.push_back(rule);
    }
  }
  return rules;
}

void check(const Study& study, std::span<const Collective> collectives) {
  if (study.library() != LibraryName::nccl) {
    throw InputError{
        fmt::format("tune finds settings for NCCL, and the library here is {}; add --library nccl, or see "
                    "`collsim compare` for the fastest algorithm",
                    name_of(library_names, study.library()))};
  }
  if (study.request().library.nccl_files.tuner)
    throw InputError{{"--env NCCL_TUNER_CONFIG_FILE"},
                     "tune starts from NCCL's own choices; `collsim run` times a file"};
  for (std::size_t group = 0; group < study.group_count(); ++group) {
    if (study.job_of(group).size() == 1) throw InputError{"a single rank has nothing to tune"};
    if (study.job_of(group).size() != study.job_of(0).size())
      throw InputError{{"--split"}, "the rules are for one size of communicator, and these groups differ"};
  }
  for (const Collective collective : collectives) {
    if (nccl::is_tuned(collective)) continue;
    throw InputError{{"--collective"},
                     fmt::format("NCCL has no choice to make for {}; choose from: all-reduce, all-gather, "
                                 "reduce-scatter, broadcast, reduce",
                                 name_of(collective_names, collective))};
  }
}

/// Those asked for; or else all that the variables leave a way to run, and at least the first.
std::vector<nccl::Call> calls_to_tune(std::span<const Collective> asked, const nccl::Communicator& communicator,
                                      nccl::Call call) {
  std::vector<nccl::Call> calls;
  for (const auto& [name, collective] : collective_names) {
    call.collective = collective;
    const bool can_run =
        nccl::is_tuned(collective) && nccl::has_candidates(communicator.profile(), communicator.environment(), call);
    if (asked.empty() ? can_run : std::ranges::count(asked, collective) > 0) calls.push_back(call);
  }
  if (calls.empty()) calls.push_back({Collective::all_reduce, {}, call.type, call.operation});
  return calls;
}

}  // namespace

Tuning tune(const Topology& topology, const RunRequest& request, std::span<const Collective> collectives) {
  const Network network{topology};
  const Study study{network, request};
  check(study, collectives);
  const Order order{study.job_of(0), request.collective, request.channels, request.library};
  const nccl::Communicator communicator{network, order.job.group, nccl::environment_of(order)};
  const nccl::Profile& profile = communicator.profile();

  std::deque<CollectiveTuner> tuners;
  for (const nccl::Call& call : calls_to_tune(collectives, communicator, nccl::call_of(order)))
    tuners.emplace_back(network, request, communicator, call);
  std::set<std::uint64_t> sizes;
  for (const Bytes size : request.sizes) sizes.insert(as_count(size));

  const std::size_t count = request.sizes.size();
  std::vector<TunedCall> calls(tuners.size() * count);
  std::vector<std::optional<TunerRule>> changes(calls.size());
  do_all(
      calls.size(), nullptr, [&](std::size_t task) { return static_cast<std::int64_t>(task % count); },
      [&](std::size_t task) {
        const CollectiveTuner& tuner = tuners[task / count];
        const Bytes size = request.sizes[task % count];
        calls[task] = tuner.tune(size);
        if (calls[task].is_changed()) changes[task] = tuner.rule_around(as_count(size), calls[task].choice, sizes);
      });
  return {std::move(calls), profile.nodes, profile.ranks, communicator.environment().version,
          nccl::complete_config(joined(changes), profile, communicator.environment(), nccl::call_of(order))};
}

}  // namespace collsim
