#include "sim/engine/merging.h"

#include <algorithm>

#include "sim/core/threads.h"
#include "sim/engine/shortcuts/trials.h"

namespace collsim {
namespace {

/// Two runs must cost much less than the one that they may fail to replace.
constexpr int least_gain = 4;
constexpr double share_of_work = 0.2;
/// The mean of two limits is off by at most half their gap. The mildest fold is not quite a limit, and gets less room.
constexpr double widest_gap_to_load = 0.006;
constexpr double widest_gap_to_mildest = 0.005;

/// Among so many bottlenecks, some will be as unlucky as the harshest fold's, if that loses no more of its pace.
constexpr int many_bottlenecks = 1000;
constexpr double most_pace_lost = 0.1;
/// That fold also takes a little too long to fill and empty, so this must be a small part of the run.
constexpr double most_time_filling = 0.2;

/// Where a lane goes from step to step by what arrives, members that fall out of step get in each other's way as they
/// do in neither fold.
bool flows_steadily(const Part& part) {
  const Program& program = *part.program;
  const bool repeats = std::ranges::any_of(program.steps, [](const Program::Step& step) { return step.rounds > 1; });
  return !repeats && (program.waits.empty() || program.steps.size() == program.lanes.size());
}

/// Lanes that pass data on with no window can fall into a rhythm that is slower than even the harshest fold's.
bool runs_free(const Part& part) { return part.window == 0 && !part.program->waits.empty(); }

/// Whether a long pipeline keeps close to the pace that its slowest lane or busiest link allows.
bool runs_near_limit(const Model& pipeline, Duration time, int chunks) {
  const Duration pace = pipeline.late_pace(time);
  return agree(time, pace * chunks, most_time_filling) && agree(pace, pipeline.limits().fastest(), most_pace_lost);
}

std::optional<Outcome> by_merger(const EngineTask& task, const Merger& merger, std::int64_t rival, Likeness likeness) {
  const Model harshest{task, &merger.harshest};
  if (least_gain * harshest.transfers() > rival) return std::nullopt;
  EngineTask nudged = task;  // So that the two also differ if the contention is chaotic.
  nudged.scale.factor *= 1 + nudge;
  std::optional<Outcome> slow;
  std::optional<Outcome> fast = Outcome{};
  in_parallel([&] { slow = harshest.by_events(share_of_work); },
              [&] {
                if (merger.mildest) fast = Model{nudged, &*merger.mildest}.by_events(0);
              });
  if (!slow || !fast) return std::nullopt;

  const int chunks = task.scale.chunks;
  const auto merged = [&](Duration time) { return Outcome{time, slow->transfers, {"merge"}}; };
  const CallCost& call = task.prepared.schedule().call;
  const Duration loaded = harshest.limits().loaded * chunks;
  const Duration least = std::max(fast->time, loaded);
  const auto is_close_to = [&](Duration limit, double gap) {
    return agree(call.time_of_one(slow->time), call.time_of_one(limit), gap);
  };
  const bool is_bracketed = is_close_to(least, widest_gap_to_mildest) || is_close_to(loaded, widest_gap_to_load);
  if (is_bracketed && !runs_free(task.prepared.schedule().parts.front())) return merged((slow->time + least) / 2);

  const bool is_vast = chunks >= shortest_worth_cutting && rival > task.settings.most_transfers_insisted_on &&
                       merger.harshest.bottlenecks() >= many_bottlenecks;
  if (likeness == Likeness::costs && is_vast && runs_near_limit(harshest, slow->time, chunks))
    return merged(slow->time);
  return std::nullopt;
}

}  // namespace

std::optional<Outcome> by_merging(const EngineTask& task, std::int64_t rival, const Preparations::Scratch& scratch) {
  if (!std::ranges::all_of(task.prepared.schedule().parts, flows_steadily)) return std::nullopt;
  const Part& part = task.prepared.schedule().parts.front();
  // With no window a merge rests on less evidence, and is kept for runs too large to simulate.
  if (part.window == 0 && rival <= task.settings.most_transfers_insisted_on) return std::nullopt;
  for (const Likeness likeness : {Likeness::waits, Likeness::costs}) {
    // The first likeness can show only that a link is kept full, which serves no tree.
    if (likeness == Likeness::waits && !part.program->waits.empty()) continue;
    const Merger* merger = task.prepared.merger(likeness, scratch);
    // The second likeness has no fewer roles than the first.
    if (merger == nullptr) return std::nullopt;
    if (auto outcome = by_merger(task, *merger, rival, likeness)) return outcome;
  }
  return std::nullopt;
}

}  // namespace collsim
