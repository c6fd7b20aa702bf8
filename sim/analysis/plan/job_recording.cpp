#include "sim/analysis/plan/job_recording.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "sim/core/quantity_text.h"
#include "sim/workload/time_split.h"

namespace collsim {
namespace {

class JobRecorder {
 public:
  JobRecorder(const TaskGraph& graph, const GraphTimes& times, CallTimer& timer) : graph_{graph} {
    recording_.end = times.end;
    const int host = activity_of("host", "waiting for the host, or for a late rank");
    for (const TaskTimes& own : times.tasks) recording_.tasks.push_back({host, own});
    mark_critical_path();
    add_up_links(timer);
  }

  JobRecording::Track& add_track(std::string name) {
    return recording_.tracks.emplace_back(JobRecording::Track{std::move(name)});
  }

  void add_computation(JobRecording::Track& track, TaskId task, std::string_view kind, std::string text) {
    add(track.work.computations, task, kind, std::move(text));
  }

  /// A trace's call of unknown size is a plain task, which keeps its recorded time.
  void add_call(JobRecording::Track& track, TaskId id, std::optional<std::string_view> axis = {}) {
    const Task& task = graph_.tasks()[id];
    if (!task.call) return add(track.work.communication, id, "as recorded", "communication, as recorded");
    const Call& call = graph_.calls()[*task.call];
    const std::size_t ranks = graph_.groups(call.groups).front().size();
    const bool is_send = graph_.is_send(call);
    const std::string_view name = is_send ? "send" : name_of(collective_names, call.collective);
    std::string text = task.repeats == 1 ? std::string{name} : fmt::format("{:.4g} × {}", task.repeats, name);
    if (call.collective != Collective::barrier) text += " of " + readable(is_send ? call.size / 2 : call.size);
    if (!is_send) text += fmt::format(" on {} ranks", fmt::group_digits(ranks));
    add(track.work.communication, id, axis.value_or(name), std::move(text));
  }

  JobRecording take() { return std::move(recording_); }

 private:
  int activity_of(std::string_view kind, std::string text) {
    const auto [entry, is_new] = numbers_.try_emplace({kind, text}, static_cast<int>(numbers_.size()));
    if (is_new) recording_.activities.push_back({kind, std::move(text)});
    return entry->second;
  }

  void add(std::vector<TaskId>& list, TaskId id, std::string_view kind, std::string text) {
    JobRecording::Task& task = recording_.tasks[id];
    if (task.times.alone == Duration{}) return;
    task.activity = activity_of(kind, std::move(text));
    list.push_back(id);
  }

  void mark_critical_path() {
    std::vector<JobRecording::Task>& tasks = recording_.tasks;
    if (tasks.empty()) return;
    const auto end_of = [](const JobRecording::Task& task) { return task.times.end; };
    std::vector<std::optional<TaskId>> last_awaited(tasks.size());
    for_each_wait(graph_, [&](TaskId waiter, TaskId awaited) {
      std::optional<TaskId>& last = last_awaited[waiter];
      if (!last || end_of(tasks[awaited]) > end_of(tasks[*last])) last = awaited;
    });
    const auto latest = static_cast<TaskId>(std::ranges::max_element(tasks, {}, end_of) - tasks.begin());
    for (std::optional<TaskId> task = latest; task; task = last_awaited[*task])
      tasks[*task].is_critical = tasks[*task].times.alone > Duration{};
  }

  void add_up_links(CallTimer& timer) {
    std::vector<double> repeats(graph_.calls().size());
    for (const Task& task : graph_.tasks()) {
      if (task.call) repeats[*task.call] += task.repeats;
    }
    recording_.busy.resize(timer.network().arcs().size());
    const std::vector<const LoneCall*> calls = timer.time_calls(graph_);
    for (std::size_t call = 0; call < calls.size(); ++call) {
      for (const auto [arc, share] : calls[call]->arcs)
        recording_.busy[arc] += calls[call]->time * repeats[call] * share;
    }
  }

  const TaskGraph& graph_;
  JobRecording recording_;
  std::map<std::pair<std::string_view, std::string>, int> numbers_;  // Of the activities.
};

void add_task_of_step(const TaskGraph& graph, const TaskRoles& roles, TaskId task, JobRecording::Track& stage,
                      JobRecorder& recorder) {
  const std::size_t place = task - roles.first;
  if (graph.tasks()[task].call) return recorder.add_call(stage, task, name_of(axes, roles.axes[place]));
  const std::optional<Visit>& visit = roles.visits[place];
  if (!visit) return recorder.add_computation(stage, task, "optimiser", "optimiser");
  const std::string_view pass = visit->is_backward ? "backward" : "forward";
  recorder.add_computation(stage, task, pass, fmt::format("{}, micro-batch {}", pass, visit->micro_batch));
}

}  // namespace

JobRecording record_steps(const TaskGraph& graph, const GraphTimes& times, CallTimer& timer,
                          std::span<const NamedRoles> jobs) {
  JobRecorder recorder{graph, times, timer};
  for (const auto& [job, roles] : jobs) {
    const std::size_t stages = roles.computing.size();
    const ActorId first_actor = graph.actor_of(roles.computing.front());
    std::vector<std::vector<TaskId>> of_stages(stages);
    for (TaskId task = roles.first; task < roles.first + std::ssize(roles.axes); ++task)
      of_stages[graph.actor_of(graph.stream_of(task)) - first_actor].push_back(task);
    for (std::size_t stage = 0; stage < stages; ++stage) {
      const std::string name = stages > 1 ? fmt::format("stage {}", stage) : "every GPU";
      JobRecording::Track& track = recorder.add_track(jobs.size() > 1 ? fmt::format("{}, {}", job, name) : name);
      for (const TaskId task : of_stages[stage]) add_task_of_step(graph, roles, task, track, recorder);
    }
  }
  return recorder.take();
}

JobRecording record_trace(const TaskGraph& graph, const GraphTimes& times, CallTimer& timer, const Trace& trace) {
  JobRecorder recorder{graph, times, timer};
  for (std::size_t actor = 0; actor < trace.work.size(); ++actor) {
    const std::vector<Rank>& ranks = graph.actors()[actor];
    if (ranks.empty()) continue;
    JobRecording::Track& track =
        recorder.add_track(trace.one_stands_for_all ? "every rank" : fmt::format("rank {}", ranks.front()));
    for (const TaskId task : trace.work[actor].computations)
      recorder.add_computation(track, task, "compute", "compute");
    for (const TaskId task : trace.work[actor].communication) recorder.add_call(track, task);
  }
  return recorder.take();
}

}  // namespace collsim
