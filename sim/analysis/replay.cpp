#include "sim/analysis/replay.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/analysis/graph_bound.h"
#include "sim/analysis/plan/graph_timing.h"
#include "sim/analysis/plan/job_recording.h"
#include "sim/analysis/plan/late_starts.h"
#include "sim/analysis/study.h"
#include "sim/bounds/traffic_bound.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

/// So many tasks keep a GPU or a group's links as busy as any more would.
constexpr std::size_t most_at_once = 64;

/// Each task that starts or ends changes the pace of all that share with it, so thousands that are ready at once would
/// take quadratic time. Where that many streams open on one GPU or one group, they queue in `order`.
void queue_crowds(TaskGraph& graph, std::span<const TaskId> order) {
  struct Crowd {
    std::set<StreamId> streams;
    std::vector<TaskId> queue;  ///< The first task of each stream.
  };
  std::map<ActorId, Crowd> on_gpus;
  std::map<GroupsId, Crowd> on_groups;
  for (const TaskId id : order) {
    const Task& task = graph.tasks()[id];
    const StreamId stream = graph.stream_of(id);
    if (!task.call && task.gpu_share == 0) continue;
    auto& [streams, queue] = task.call ? on_groups[graph.calls()[*task.call].groups] : on_gpus[graph.actor_of(stream)];
    if (!streams.insert(stream).second) continue;
    if (queue.size() >= most_at_once) graph.wait(id, queue[queue.size() - most_at_once]);
    queue.push_back(id);
  }
}

/// For how long at least one of them runs.
Duration covered_by(std::vector<TaskId> tasks, std::span<const TaskTimes> times) {
  std::ranges::sort(tasks, {}, [&](TaskId task) { return times[task].start; });
  Duration covered;
  Duration reached;
  for (const TaskId task : tasks) {
    if (times[task].end <= reached) continue;
    covered += times[task].end - std::max(reached, times[task].start);
    reached = times[task].end;
  }
  return covered;
}

void split_time(const Trace& trace, const GraphTimes& times, TraceResult& split) {
  const auto actors = static_cast<double>(trace.work.size());
  for (const GpuWork& work : trace.work) {
    std::vector<TaskId> all = work.computations;
    all.insert(all.end(), work.communication.begin(), work.communication.end());
    const Duration computing = covered_by(work.computations, times.tasks);
    const Duration busy = std::max(covered_by(std::move(all), times.tasks), computing);
    split.compute += computing / actors;
    split.exposed += (busy - computing) / actors;
    split.idle += std::max(times.end - busy, Duration{}) / actors;
  }
}

/// A send is a scatter between two, which is twice its size.
void count_calls(const TaskGraph& graph, Result& result) {
  for (const Task& task : graph.tasks()) {
    if (!task.call) continue;
    const Call& call = graph.calls()[*task.call];
    if (call.collective != Collective::barrier) result.size += graph.is_send(call) ? call.size / 2 : call.size;
    ++result.transfers;
  }
  if (result.time > Duration{}) result.algorithm_bandwidth = result.bus_bandwidth = result.size / result.time;
}

}  // namespace

Result replay(const Topology& topology, const Traffic& traffic, const SimulationOptions& options) {
  const Network network{topology};
  const std::vector<Rank> ranks = working_ranks(topology);
  const Engine engine{network, schedule_of(traffic, ranks), options.for_engine()};
  if (options.progress != nullptr) options.progress->announce(engine.work({}));
  const Outcome outcome = engine.run({}).value();

  Bytes size;
  for (const TrafficFlow& flow : traffic) size += flow.size;
  const Bandwidth rate = outcome.time > Duration{} ? size / outcome.time : Bandwidth{};
  const Bound bound = traffic_bound(network, traffic);
  return {.collective = "traffic",
          .algorithm = "replay",
          .ranks = static_cast<int>(ranks.size()),
          .size = size,
          .time = outcome.time,
          .spread = spread_of(outcome.trials),
          .algorithm_bandwidth = rate,
          .bus_bandwidth = rate,
          .bound = bound.time,
          .bound_reason = bound.reason,
          .transfers = outcome.transfers,
          .shortcuts = outcome.shortcuts};
}

TraceResult replay(const Topology& topology, const Trace& trace, const LibraryOptions& library,
                   const SimulationOptions& options, JobRecording* recording) {
  Topology punctual = topology;
  TaskGraph graph = trace.graph;
  LateStarts{graph, take_lateness(punctual)}.hold(0, static_cast<TaskId>(trace.graph.tasks().size()) - 1);

  const Network network{punctual};
  CallTimer timer{network, library, options};
  timer.time_calls(graph);  // This refuses groups that are not connected, which have no bound.
  const LibraryName name = library.name.value_or(topology.library);
  const GraphBound bound = graph_bound(graph, network, name);
  queue_crowds(graph, bound.order);
  const GraphTimes times = time_graph(graph, timer);
  if (recording != nullptr) *recording = record_trace(graph, times, timer, trace);
  TraceResult replayed{.result = {.collective = "traffic",
                                  .algorithm = "replay",
                                  .library = std::string{name_of(library_names, name)},
                                  .ranks = trace.ranks,
                                  .time = times.end,
                                  .bound = bound.time,
                                  .bound_reason = "a chain of computations and calls must wait for each other"}};
  count_calls(graph, replayed.result);
  split_time(trace, times, replayed);
  return replayed;
}

}  // namespace collsim
