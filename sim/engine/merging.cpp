#include "sim/engine/merging.h"

#include <algorithm>

#include <oneapi/tbb/parallel_invoke.h>

#include "sim/engine/shortcuts/trials.h"

namespace collsim {
namespace {

/// Two runs must cost much less than the one that they may fail to replace.
constexpr int least_gain = 4;
constexpr double share_of_work = 0.2;
constexpr double widest_gap = 0.005;

/// How much slower than its limit the harshest fold of a pipeline may run. Among many bottlenecks, some will be as
/// unlucky as that fold's. Among few, the true pace may be anywhere between the two.
constexpr int many_bottlenecks = 1000;
constexpr double most_pace_lost_by_many = 0.1;
constexpr double most_pace_lost_by_few = 0.006;
/// That fold also takes a little too long to fill and empty, so this must be a small part of the run.
constexpr double most_time_filling = 0.2;

/// Where a lane goes from step to step by what arrives, members that fall out of step get in each other's way as they
/// do in neither fold.
bool flows_steadily(const Part& part) {
  const Program& program = *part.program;
  const bool repeats = std::ranges::any_of(program.steps, [](const Program::Step& step) { return step.rounds > 1; });
  return !repeats && (program.waits.empty() || program.steps.size() == program.lanes.size());
}

/// If a long pipeline keeps close to the pace that its slowest lane or busiest link allows even in the harshest fold,
/// then chance meetings of its flows matter little.
std::optional<Duration> time_if_near_limit(const Model& harshest, Duration time, int chunks, int bottlenecks) {
  const Duration limit = harshest.limits().fastest();
  const Duration pace = harshest.late_pace(time);
  if (!agree(time, pace * chunks, most_time_filling)) return std::nullopt;
  const bool has_many = bottlenecks >= many_bottlenecks;
  if (!agree(pace, limit, has_many ? most_pace_lost_by_many : most_pace_lost_by_few)) return std::nullopt;
  return has_many ? time : time - std::max(pace - limit, Duration{}) * chunks / 2;
}

std::optional<Outcome> by_merger(const Task& task, const Merger& merger, std::int64_t rival, Likeness likeness) {
  const Model harshest{task, &merger.harshest};
  if (least_gain * harshest.transfers() > rival) return std::nullopt;
  // Members that fall out of step can fill each other's gaps, and so beat even the mildest fold. They do if their costs
  // differ, and lanes with no window leave gaps. The busiest link is then the only limit that is sure.
  const bool costs_are_alike = likeness == Likeness::costs;
  const bool trusts_mildest = costs_are_alike && std::ranges::all_of(task.prepared.schedule().parts, &Part::window);
  Task nudged = task;  // So that the two also differ if the contention is chaotic.
  nudged.scale.factor *= 1 + nudge;
  std::optional<Outcome> slow;
  std::optional<Outcome> fast = Outcome{};
  tbb::parallel_invoke([&] { slow = harshest.by_events(share_of_work); },
                       [&] {
                         if (trusts_mildest) fast = Model{nudged, &merger.mildest}.by_events(0);
                       });
  if (!slow || !fast) return std::nullopt;

  const int chunks = task.scale.chunks;
  const Duration least = std::max(fast->time, harshest.limits().loaded * chunks);
  const CallCost& call = task.prepared.schedule().call;
  std::optional<Duration> time;
  if (agree(call.time_of_one(slow->time), call.time_of_one(least), widest_gap)) {
    time = (slow->time + least) / 2;
  } else if (costs_are_alike && chunks >= shortest_worth_cutting && rival > task.settings.most_transfers_insisted_on) {
    time = time_if_near_limit(harshest, slow->time, chunks, merger.harshest.bottlenecks());
  }
  return time ? std::optional{Outcome{*time, slow->transfers, {"merge"}}} : std::nullopt;
}

}  // namespace

std::optional<Outcome> by_merging(const Task& task, std::int64_t rival, const Preparations::Scratch& scratch) {
  if (!std::ranges::all_of(task.prepared.schedule().parts, flows_steadily)) return std::nullopt;
  for (const Likeness likeness : {Likeness::waits, Likeness::costs}) {
    const Merger* merger = task.prepared.merger(likeness, scratch);
    // The second likeness has no fewer roles than the first.
    if (merger == nullptr) return std::nullopt;
    if (auto outcome = by_merger(task, *merger, rival, likeness)) return outcome;
  }
  return std::nullopt;
}

}  // namespace collsim
