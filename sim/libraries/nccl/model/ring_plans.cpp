#include <algorithm>

#include "sim/algorithms/patterns/bruck.h"
#include "sim/algorithms/patterns/ring.h"
#include "sim/algorithms/patterns/tree.h"
#include "sim/libraries/nccl/model/courses.h"
#include "sim/libraries/nccl/model/plans.h"
#include "sim/schedule/builder.h"
#include "sim/schedule/compose.h"
#include "sim/schedule/count.h"

namespace collsim::nccl {

using namespace symbols;

namespace {

/// What nccl-tests times by default.
constexpr int calls_in_a_benchmark = 20;

/// It starts at the root. The sums of a reduce flow towards member 0, so there the members run against the ring.
Course ring_course(const Blueprint& blueprint, int channel) {
  std::vector<Hop> hops = blueprint.communicator.ring(channel);
  if (has_root(blueprint.collective))
    std::rotate(hops.begin(), std::ranges::find(hops, blueprint.job.group[blueprint.job.root], &Hop::from), hops.end());
  Course course;
  for (std::size_t member = 0; member < hops.size(); ++member) {
    const Hop& arriving = hops[(member + hops.size() - 1) % hops.size()];
    NicPins& pins = course.channel.nics.emplace_back();
    if (hops[member].is_over_network()) pins.out = hops[member].out.nic;
    if (arriving.is_over_network()) pins.in = arriving.in.nic;
    course.channel.ranks.push_back(hops[member].from);
  }
  if (blueprint.collective == Collective::reduce) {
    std::reverse(course.channel.ranks.begin() + 1, course.channel.ranks.end());
    std::reverse(course.channel.nics.begin() + 1, course.channel.nics.end());
  }
  return course;
}

/// Every other step receives and sends in one pass, but the last only copies, and leaves the links idle. Real channels
/// drift apart and fill each other's gaps, so here that copy runs beside the next loop, in a lane of its own.
Pattern ring_pattern(Collective collective, int p) {
  const auto then_copying = [=](const Pattern& ring, const Expr& last_slot) {
    return pipelined(ring, Pattern{.members = p, .slots = p}.step(local_copy(slot(last_slot))));
  };
  switch (collective) {
    case Collective::broadcast: return tree_broadcast(chain(p));
    case Collective::reduce: return tree_reduce(chain(p));
    case Collective::all_gather: return then_copying(ring_all_gather(p), (self + 1) % p);
    case Collective::reduce_scatter: return then_copying(ring_reduce_scatter(p), self);
    default: return then_copying(ring_all_reduce(p), (self + 1) % p);
  }
}

/// Cuts each slot into slices, and each step, which has one send, into a step for each. A slice waits for no other,
/// except that the closing copy comes after all.
Program in_slices(const Program& whole, int slices) {
  const auto widened = [=](IndexRange range) { return IndexRange{range.first * slices, range.end * slices}; };
  Program program{.members = whole.members, .slots = whole.slots * slices};
  for (const Program::Lane& lane : whole.lanes) program.lanes.push_back({lane.members, widened(lane.steps)});
  for (const Program::Step& step : whole.steps) {
    for (int slice = 0; slice < slices; ++slice) {
      const std::int32_t index = count(program.steps);
      const std::int32_t first_wait = count(program.waits);
      const bool is_closing = index >= program.lanes.front().steps.end;
      for (const Program::Wait& wait : step.waits.of(whole.waits)) {
        for (int other = slice; other < (is_closing ? slices : slice + 1); ++other)
          program.waits.push_back({wait.send * slices + other, wait.rounds, wait.keeps_pace});
      }
      program.steps.push_back(
          {{first_wait, count(program.waits)}, {index, index + 1}, widened(step.repeat), step.rounds});

      Program::Send& send = program.sends.emplace_back(whole.sends[step.sends.first]);
      Payload payload = *send.payload;
      for (Place* place : {&payload.source, &payload.target}) place->index = place->index * slices + slice;
      send.payload = std::make_shared<const Payload>(payload);
      send.step = index;
    }
  }
  return program;
}

/// Each distance has a lane, so that one chunk is on its way while the next is being sent further.
Pattern pat_pattern(Collective collective, int p) {
  Pattern pattern = pat_all_gather(p);
  const Lane distances = pattern.lanes.front();
  pattern.lanes.clear();
  for (const Repeat& distance : distances) pattern.lanes.push_back({distance});
  return collective == Collective::all_gather ? pattern : reversed(pattern, Action::reduce);
}

}  // namespace

Plan ring_plan(const Blueprint& blueprint) {
  Plan plan = on_courses(
      blueprint, Crew::whole, [&](int channel) { return ring_course(blueprint, channel); },
      [&](const Course& /*course*/) {
        return in_slices(build(ring_pattern(blueprint.collective, blueprint.job.size())), blueprint.slices);
      });
  // The head of a chain is done long before its tail, and goes on to the next call.
  if (has_root(blueprint.collective)) plan.per_byte.call.overlapping = calls_in_a_benchmark;
  return plan;
}

Plan pat_plan(const Blueprint& blueprint) {
  const auto by_rank = [&](int channel) {
    Course course;
    for (int node = 0; node < blueprint.job.size(); ++node) {
      const Passage passage = blueprint.communicator.passage(Algorithm::tree, channel, node);
      course.channel.ranks.push_back(passage.gpus.front());
      course.channel.nics.push_back({passage.entry_nic, passage.entry_nic});
    }
    return course;
  };
  return on_courses(blueprint, Crew::whole, by_rank, [&](const Course& /*course*/) {
    return build(pat_pattern(blueprint.collective, blueprint.job.size()));
  });
}

}  // namespace collsim::nccl
