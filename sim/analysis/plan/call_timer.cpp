#include "sim/analysis/plan/call_timer.h"

#include <algorithm>
#include <tuple>

#include "sim/analysis/field.h"
#include "sim/core/threads.h"
#include "sim/cost/journeys.h"
#include "sim/cost/network_pricer.h"
#include "sim/topology/faults.h"

namespace collsim {
namespace {

/// The share of `time` for which each arc is busy, if the schedule takes that long for `factor` times its data.
std::vector<Use> arc_shares(const Study& study, const Schedule& schedule, double factor, Duration time) {
  const Network& network = study.network();
  NetworkPricer pricer{network, schedule, study.request().options.seed, without_adapting(network.topology().routing)};
  std::vector<Bytes> carried(network.arcs().size());
  const auto carry = [&](const Journey& journey, Bytes size) {
    for_each_leg(pricer, journey, [&](const Leg& leg) {
      for (const Use& use : leg.uses) {
        if (use.resource < std::ssize(carried)) carried[use.resource] += size * use.weight;
      }
    });
  };
  for (int part = 0; part < std::ssize(schedule.parts); ++part) for_each_distinct_journey(schedule, part, carry);

  std::vector<Use> shares;
  for (ArcId arc = 0; arc < std::ssize(carried); ++arc) {
    if (carried[arc] > Bytes{})
      shares.push_back({arc, std::min(carried[arc] * factor / pricer.capacities()[arc] / time, 1.0)});
  }
  return shares;
}

Duration time_of(const Contender& contender, const Field& field, const Study& study, Bytes size) {
  if (field.is_named && !study.request().options.exact) return contender.rough_time(size);
  const std::optional<Result> result = contender.time(size, field.budget());
  return result ? result->time : Duration::infinite();
}

/// The library's choice or, where it makes none, the fastest of our algorithms.
LoneCall time_alone(const Field& field, const Study& study, Bytes size) {
  std::multimap<Duration, const Contender*> by_promise;
  for (const auto& contender : field.contenders)
    by_promise.emplace(field.is_named ? Duration{} : contender->least_time(size), contender.get());
  const Contender* winner = nullptr;
  Duration best = Duration::infinite();
  for (const auto& [least, contender] : by_promise) {
    if (!is_faster(least, best)) break;
    if (const Duration time = time_of(*contender, field, study, size); is_faster(time, best)) {
      best = time;
      winner = contender;
    }
  }
  if (winner == nullptr) throw InputError{"a collective of this job has too many transfers for any algorithm here"};
  if (best == Duration{}) return {};
  return {best, arc_shares(study, winner->plan(size).per_byte, study.data_in(size).value(), best)};
}

/// The sizes that one collective on one set of groups has yet to be timed at. They share the library's set-up.
struct Batch {
  Collective collective = Collective::all_reduce;
  const Groups* groups = nullptr;
  std::vector<std::pair<Bytes, LoneCall*>> wanted;
};

void time_batch(const Batch& batch, const Network& network, RunRequest request) {
  request.collective = batch.collective;
  request.participants = {.groups = *batch.groups,
                          .keeps_order = !std::ranges::all_of(
                              *batch.groups, [](const auto& group) { return std::ranges::is_sorted(group); })};
  const Study study{network, request};
  const Field field = field_of(study, request.algorithm);
  for (const auto& [size, call] : batch.wanted) *call = time_alone(field, study, size);
}

/// A call is timed once, so it has to take as long whenever it runs.
void require_steady(const Topology& topology) {
  if (has_late_ranks(topology)) throw InputError{"a job's calls can't be timed on a topology that has late ranks"};
  if (topology.timed_faults.empty()) return;
  throw InputError{
      "a fault at a given time can't act on a trace or a step, as each of its calls is timed once; leave out the "
      "@TIME"};
}

}  // namespace

std::vector<const LoneCall*> CallTimer::time_calls(const TaskGraph& graph) {
  require_steady(network_.topology());
  std::vector<const LoneCall*> calls;
  std::vector<Batch> batches;
  std::map<std::pair<GroupsId, Collective>, std::size_t> places;
  std::map<std::tuple<GroupsId, Collective, Bytes>, LoneCall> fresh;
  for (const Call& call : graph.calls()) {
    const Groups& groups = graph.groups(call.groups);
    if (known_[groups][call.collective].contains(call.size)) continue;
    const auto [place, is_new] = places.try_emplace({call.groups, call.collective}, batches.size());
    if (is_new) batches.push_back({call.collective, &groups});
    batches[place->second].wanted.emplace_back(call.size, &fresh[{call.groups, call.collective, call.size}]);
  }

  Progress* progress = options_.progress;
  if (progress != nullptr) progress->announce(std::ssize(batches));
  in_parallel(batches.size(), [&](std::size_t index) {
    RunRequest request{.library = library_, .options = options_};
    request.options.progress = nullptr;
    // One batch can speak for all, as they have the same settings.
    request.options.is_quiet = options_.is_quiet || index > 0;
    time_batch(batches[index], network_, std::move(request));
    if (progress != nullptr) progress->advance(1);
  });
  options_.is_quiet = options_.is_quiet || !batches.empty();

  calls.reserve(graph.calls().size());
  for (const Call& call : graph.calls()) {
    BySize& known = known_[graph.groups(call.groups)][call.collective];
    if (!known.contains(call.size)) known[call.size] = std::move(fresh[{call.groups, call.collective, call.size}]);
    calls.push_back(&known[call.size]);
  }
  return calls;
}

}  // namespace collsim
