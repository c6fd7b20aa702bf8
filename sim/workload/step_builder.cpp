#include "sim/workload/step_builder.h"

#include <algorithm>
#include <utility>

#include "sim/workload/memory.h"
#include "sim/workload/model_blocks.h"
#include "sim/workload/transformer.h"

namespace collsim {
namespace {

Groups groups_of(const Team& team, std::span<const Rank> ranks) {
  Groups groups(ranks.size() / team.size);
  for (int place = 0; place < std::ssize(ranks); ++place)
    groups[place / (team.size * team.stride) * team.stride + place % team.stride].push_back(ranks[place]);
  return groups;
}

}  // namespace

StepBuilder::StepBuilder(TaskGraph& graph, const Training& training, const Gpu& gpu, std::span<const Rank> ranks)
    : graph_{graph},
      training_{training},
      layout_{training.layout},
      gpu_{gpu},
      blocks_{blocks_of(training, gpu)},
      chunks_{chunks_of(training, blocks_)},
      roles_{.first = static_cast<TaskId>(graph.tasks().size())} {
  const std::size_t count = layout_.stage_gpus();
  for (int stage = 0; stage < layout_.pp; ++stage) {
    const std::span<const Rank> own = ranks.subspan(stage * count, count);
    const ActorId actor = graph.add_actor({own.begin(), own.end()});
    const auto stream = [&] { return graph.add_stream(actor); };
    stages_.push_back({.ranks = {own.begin(), own.end()},
                       .whole = stage_of(layout_, chunks_, stage),
                       .main = stream(),
                       .beside = stream(),
                       .gathers = stream(),
                       .reductions = stream(),
                       .sends = {stream(), stream()}});
    roles_.computing.push_back(stages_.back().main);
  }
  if (layout_.pp > 1) connect_stages();
}

void StepBuilder::connect_stages() {
  const auto send = [&](const Stage& from, const Stage& to) {
    Groups pairs;
    for (std::size_t place = 0; place < from.ranks.size(); ++place)
      pairs.push_back({from.ranks[place], to.ranks[place]});
    return graph_.send_id(graph_.groups_id(pairs), handover_size(training_));
  };
  for (int stage = 0; stage < (layout_.virtual_stages > 1 ? layout_.pp : layout_.pp - 1); ++stage) {
    Stage& next = stages_[(stage + 1) % layout_.pp];
    stages_[stage].send_calls[0] = send(stages_[stage], next);
    next.send_calls[1] = send(next, stages_[stage]);
  }
}

TaskId StepBuilder::add_step() {
  const int micro_batches = training_.micro_batches();
  // A micro-batch goes up the chunks and down again, so each of its visits waits for the one before.
  const std::size_t way = 2 * chunks_.size();
  std::vector<Handover> handovers(way * micro_batches);
  for (int number = 0; number < layout_.pp; ++number) {
    Stage& stage = stages_[number];
    stage.prefetch_from = graph_.last_on(stage.main);
    for (const Visit& visit : visits_of_stage(layout_, micro_batches, number)) {
      const std::size_t place = visit.is_backward ? way - 1 - visit.chunk : visit.chunk;
      handovers[visit.micro_batch * way + place] = add_visit(stage, visit);
      roles_.visits.resize(roles_.axes.size(), visit);
    }
  }
  for (std::size_t place = 0; place < handovers.size(); ++place) {
    if (place % chunks_.size() != 0) graph_.wait(handovers[place].first, handovers[place - 1].send);
  }
  const TaskId last = add_update();
  roles_.visits.resize(roles_.axes.size());
  return last;
}

/// What is due once a step and does not overlap is left to the update.
bool StepBuilder::gathers_in(const Visit& visit) const {
  return layout_.gathers_for_every_pass() || (training_.overlaps() && visit.micro_batch == 0 && !visit.is_backward);
}

bool StepBuilder::scatters_in(const Visit& visit) const {
  return sums_in(visit) || (visit.is_backward && layout_.scatters_every_micro_batch());
}

bool StepBuilder::sums_in(const Visit& visit) const {
  return training_.overlaps() && visit.is_backward && visit.micro_batch == training_.micro_batches() - 1;
}

StepBuilder::Handover StepBuilder::add_visit(Stage& stage, const Visit& visit) {
  const Chunk& chunk = chunks_[visit.chunk];
  Handover handover;
  if (!chunk.blocks.empty() && (gathers_in(visit) || scatters_in(visit))) {
    const std::size_t count = chunk.blocks.size();
    for (std::size_t turn = 0; turn < count; ++turn) {
      const TaskId first = add_block(stage, *chunk.blocks[visit.is_backward ? count - 1 - turn : turn], visit);
      if (turn == 0) handover.first = first;
    }
  } else {
    handover.first = add_pass(stage, visit.is_backward ? chunk.whole.backward : chunk.whole.forward);
  }
  if (visit.chunk != (visit.is_backward ? 0 : layout_.chunks() - 1)) handover.send = add_send(stage, visit.is_backward);
  return handover;
}

TaskId StepBuilder::add_block(Stage& stage, const Block& block, const Visit& visit) {
  const WeightTraffic traffic = weight_traffic(training_, block);
  if (gathers_in(visit)) {
    if (const std::optional<TaskId> last = call_on(stage, stage.gathers, traffic.gather, stage.prefetch_from))
      stage.awaited.push_back(*last);
  }
  const TaskId first = add_pass(stage, visit.is_backward ? block.backward : block.forward);
  if (scatters_in(visit)) call_on(stage, stage.reductions, traffic.scatter, graph_.last_on(stage.main));
  if (sums_in(visit)) call_on(stage, stage.reductions, traffic.sum, graph_.last_on(stage.main));
  return first;
}

/// The kernels of a pass take turns with its collectives. Here those of a kind are run together, which takes as long.
TaskId StepBuilder::add_pass(Stage& stage, const Pass& pass) {
  stage.prefetch_from = graph_.last_on(stage.main);
  Duration uncovered = pass.compute;
  for (const Exchange& exchange : pass.exchanges) uncovered -= exchange.cover;
  const TaskId first = compute(stage, std::max(uncovered, Duration{}));
  for (const Exchange& exchange : pass.exchanges) {
    const Axis axis = exchange.team.axis;
    if (exchange.cover == Duration{}) {
      add_to_main(stage, call_of(stage, exchange), axis);
      continue;
    }
    const TaskId call = add_beside(stage.beside, call_of(stage, exchange), axis, graph_.last_on(stage.main));
    compute(stage, exchange.cover, axis);
    stage.awaited.push_back(call);
  }
  if (!stage.awaited.empty()) compute(stage, {});
  return first;
}

TaskId StepBuilder::add_send(Stage& stage, bool is_backward) {
  const int direction = is_backward ? 1 : 0;
  const Task send{stage.send_calls[direction]};
  if (layout_.tp > 1 && !layout_.sequence_parallel) {
    // The receivers put the parts together again. That takes as long here as there.
    const Exchange whole{{Axis::tensor, layout_.tp, 1}, Collective::all_gather, residual_size(training_)};
    add_to_main(stage, call_of(stage, whole), Axis::pipeline);
  }
  if (!overlaps_sends(training_)) return add_to_main(stage, send, Axis::pipeline);
  return add_beside(stage.sends[direction], send, Axis::pipeline, graph_.last_on(stage.main));
}

TaskId StepBuilder::add_update() {
  std::vector<TaskId> lasts;
  for (Stage& stage : stages_) {
    if (const std::optional<TaskId> last = graph_.last_on(stage.reductions)) stage.awaited.push_back(*last);
    if (!training_.overlaps()) {
      const WeightTraffic traffic = weight_traffic(training_, stage.whole);
      if (!layout_.scatters_every_micro_batch()) call_on_main(stage, traffic.scatter);
      call_on_main(stage, traffic.sum);
    }
    lasts.push_back(compute(stage, {}));
  }
  // Clipping needs the norm of all the gradients.
  const TaskId all_summed = meet(lasts);
  lasts.clear();
  for (Stage& stage : stages_) {
    stage.awaited.push_back(all_summed);
    compute(stage, optimizer_time(training_, gpu_, stage.whole));
    if (!training_.overlaps() && !layout_.gathers_for_every_pass())
      call_on_main(stage, weight_traffic(training_, stage.whole).gather);
    lasts.push_back(compute(stage, {}));
  }
  return meet(lasts);
}

TaskId StepBuilder::meet(std::span<const TaskId> tasks) {
  stages_.front().awaited.assign(tasks.begin(), tasks.end());
  return compute(stages_.front(), {});
}

Task StepBuilder::call_of(Stage& stage, const Exchange& exchange) {
  const auto [team, is_new] = stage.teams.try_emplace({exchange.team.size, exchange.team.stride});
  if (is_new) team->second = graph_.groups_id(groups_of(exchange.team, stage.ranks));
  return {.call = graph_.call_id({exchange.collective, team->second, exchange.size}), .repeats = exchange.repeats};
}

TaskId StepBuilder::compute(Stage& stage, Duration duration, Axis beside) {
  return add_to_main(stage, {.duration = duration, .gpu_share = duration > Duration{} ? 1.0 : 0.0}, beside);
}

TaskId StepBuilder::add_to_main(Stage& stage, const Task& task, Axis axis) {
  const TaskId id = graph_.add(stage.main, task);
  roles_.axes.push_back(axis);
  for (const TaskId awaited : stage.awaited) graph_.wait(id, awaited);
  stage.awaited.clear();
  return id;
}

TaskId StepBuilder::add_beside(StreamId stream, Task task, Axis axis, std::optional<TaskId> after) {
  task.gpu_share = axis == Axis::tensor ? gpu_.tensor_overlap_cost() : gpu_.overlap_cost();
  const TaskId id = graph_.add(stream, task);
  roles_.axes.push_back(axis);
  if (after) graph_.wait(id, *after);
  return id;
}

void StepBuilder::call_on_main(Stage& stage, const Pass& calls) {
  for (const Exchange& exchange : calls.exchanges) add_to_main(stage, call_of(stage, exchange), Axis::data);
}

std::optional<TaskId> StepBuilder::call_on(Stage& stage, StreamId stream, const Pass& calls,
                                           std::optional<TaskId> after) {
  std::optional<TaskId> last;
  if (!training_.overlaps()) {
    call_on_main(stage, calls);
    return last;
  }
  for (const Exchange& exchange : calls.exchanges)
    last = add_beside(stream, call_of(stage, exchange), Axis::data, after);
  return last;
}

}  // namespace collsim
