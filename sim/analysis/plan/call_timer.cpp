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

/// What a schedule puts on each arc. Adaptive routing is taken to spread it evenly.
class ArcLoads {
 public:
  ArcLoads(const Network& network, const Schedule& schedule, Seed seed)
      : schedule_{schedule},
        pricer_{network, schedule, seed,
                network.topology().routing == Routing::adaptive ? Routing::spray : network.topology().routing},
        carried_(network.arcs().size()) {
    for (int part = 0; part < std::ssize(schedule.parts); ++part) {
      const Program& program = *schedule.parts[part].program;
      for (const Program::Lane& lane : program.lanes) {
        for (const Program::Step& step : lane.steps.of(program.steps)) add_step(part, step, lane.members);
      }
    }
  }

  /// If the schedule takes `time` for `factor` times its data.
  std::vector<Use> shares_of(Duration time, double factor) const {
    std::vector<Use> shares;
    for (ArcId arc = 0; arc < std::ssize(carried_); ++arc) {
      if (carried_[arc] > Bytes{})
        shares.push_back({arc, std::min(carried_[arc] * factor / pricer_.capacities()[arc] / time, 1.0)});
    }
    return shares;
  }

 private:
  void add_step(int part, const Program::Step& step, IndexRange members) {
    const int equal_rounds = schedule_.parts[part].program->is_steady(step) ? step.rounds : 1;
    const Bytes slot_size = schedule_.parts[part].slot_size() * equal_rounds;
    const auto add = [&](const Journey& journey, std::int64_t slots) {
      for_each_leg(pricer_, journey, [&](const Leg& leg) { add_leg(leg, slot_size * static_cast<double>(slots)); });
    };
    for (int round = 0; round < step.rounds; round += equal_rounds) {
      for (std::int32_t send = step.sends.first; send < step.sends.end; ++send) {
        for (int member = members.first; member < members.end; ++member)
          for_each_journey(schedule_, part, send, member, round, add);
      }
    }
  }

  void add_leg(const Leg& leg, Bytes size) {
    for (const Use& use : leg.uses) {
      if (use.resource < std::ssize(carried_)) carried_[use.resource] += size * use.weight;
    }
  }

  const Schedule& schedule_;
  NetworkPricer pricer_;
  std::vector<Bytes> carried_;
};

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
  const Plan plan = winner->plan(size);
  const ArcLoads loads{study.network(), plan.per_byte, study.request().options.seed};
  return {best, loads.shares_of(best, study.data_in(size).value())};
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
