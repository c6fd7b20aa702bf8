#include "sim/analysis/plan/graph_timing.h"

#include <algorithm>
#include <cmath>

#include "sim/analysis/lone_times.h"
#include "sim/analysis/plan/shared_arcs.h"
#include "sim/engine/simulation.h"
#include "sim/routing/lists.h"

namespace collsim {
namespace {

/// A task's flow has a byte for each picosecond that it takes alone, and every resource has this capacity.
constexpr Bandwidth full_pace{1e12};

/// A lane for each stream, and for each task a step with one send, whose number is the task's.
Schedule schedule_of(const TaskGraph& graph, std::span<const TaskTimes> times) {
  const auto task_count = static_cast<TaskId>(graph.tasks().size());
  const Lists<TaskId> on_stream{static_cast<std::size_t>(graph.stream_count()), [&](const auto& add) {
                                  for (TaskId task = 0; task < task_count; ++task) add(graph.stream_of(task), task);
                                }};
  const Lists<TaskId> awaited{graph.tasks().size(), [&](const auto& add) {
                                for (const TaskGraph::Wait& wait : graph.waits()) add(wait.waiter, wait.awaited);
                              }};
  Program program;
  program.sends.resize(task_count);
  program.steps.reserve(task_count);
  for (StreamId stream = 0; stream < graph.stream_count(); ++stream) {
    const auto first_step = static_cast<std::int32_t>(program.steps.size());
    for (const TaskId task : on_stream[stream]) {
      const auto step = static_cast<std::int32_t>(program.steps.size());
      const auto first_wait = static_cast<std::int32_t>(program.waits.size());
      for (const TaskId earlier : awaited[task]) program.waits.push_back({.send = earlier});
      program.steps.push_back({.waits = {first_wait, static_cast<std::int32_t>(program.waits.size())},
                               .sends = {task, task + 1},
                               .repeat = {step, step + 1}});
      const std::int64_t size = std::llround((full_pace * times[task].alone).value());
      program.sends[task] = {.receivers = {0, 1}, .size = std::max<std::int64_t>(size, 1), .step = step};
    }
    const IndexRange steps{first_step, static_cast<std::int32_t>(program.steps.size())};
    if (steps.size() > 0) program.lanes.push_back({.members = {0, 1}, .steps = steps});
  }
  return {{Part{std::make_shared<const Program>(std::move(program)), {{0}}, 1_B}}};
}

/// The resources are the shared arcs, then each actor's GPU, then for each stream one that holds it to its own pace.
/// It also notes when each task runs.
class TaskPricer final : public Pricer, public Observer {
 public:
  TaskPricer(const TaskGraph& graph, SharedArcs arcs, std::span<TaskTimes> times)
      : graph_{graph},
        arcs_{std::move(arcs)},
        first_stream_{arcs_.count + static_cast<ResourceId>(graph.actors().size())},
        capacities_(first_stream_ + graph.stream_count(), full_pace),
        times_{times} {}

  std::span<const Bandwidth> capacities() const override { return capacities_; }

  const Leg* leg(const Journey& journey, Waypoint /*from*/) override {
    priced_ = journey.send;
    const Task& task = graph_.tasks()[priced_];
    const StreamId stream = graph_.stream_of(priced_);
    leg_.uses.clear();
    if (task.call) leg_.uses = arcs_.of_call[*task.call];
    if (task.gpu_share > 0) leg_.uses.push_back({arcs_.count + graph_.actor_of(stream), task.gpu_share});
    // What shares nothing is a plain delay.
    leg_.latency = leg_.uses.empty() ? times_[priced_].alone : Duration{};
    if (!leg_.uses.empty()) leg_.uses.push_back({first_stream_ + stream});
    return &leg_;
  }

  void launched(const Launch& launch) override {
    if (launch.flow >= std::ssize(task_of_flow_)) task_of_flow_.resize(launch.flow + 1);
    task_of_flow_[launch.flow] = priced_;
    times_[priced_].start = launch.time;
  }

  void drained(Duration time, std::span<const FlowId> flows) override {
    for (const FlowId flow : flows) times_[task_of_flow_[flow]].end = time;
  }

 private:
  const TaskGraph& graph_;
  SharedArcs arcs_;
  ResourceId first_stream_;
  std::vector<Bandwidth> capacities_;
  std::span<TaskTimes> times_;
  std::vector<TaskId> task_of_flow_;
  TaskId priced_ = 0;
  Leg leg_{.holds_lane = true};
};

/// With just the times that they take alone.
std::vector<TaskTimes> unstarted_tasks(const TaskGraph& graph, std::span<const LoneCall* const> calls,
                                       const Topology& topology) {
  std::vector<Duration> call_times(calls.size());
  std::ranges::transform(calls, call_times.begin(), &LoneCall::time);
  std::vector<TaskTimes> tasks;
  tasks.reserve(graph.tasks().size());
  for (const Duration alone : lone_times(graph, call_times, topology)) tasks.push_back({.alone = alone});
  return tasks;
}

}  // namespace

GraphTimes time_graph(const TaskGraph& graph, CallTimer& timer) {
  if (graph.tasks().empty()) return {};
  const std::vector<const LoneCall*> calls = timer.time_calls(graph);
  GraphTimes times{.tasks = unstarted_tasks(graph, calls, timer.network().topology())};

  TaskPricer pricer{graph, shared_arcs(graph, calls, timer.network().arcs().size()), times.tasks};
  Audience audience{.observer = &pricer};
  // The calls were the work that was announced; this only lets the run be stopped.
  if (Progress* progress = timer.options().progress) audience.report = [=](std::int64_t) { progress->advance(0); };
  times.end = simulate_every_event(schedule_of(graph, times.tasks), pricer, audience).time;
  return times;
}

}  // namespace collsim
