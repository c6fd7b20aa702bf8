// A process for each rank, with a complete event for each transfer that it sends; and one for the links, with a counter
// for each. A job has a process for each stage or rank, with an event for each computation and call.
#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/plan/job_recording.h"
#include "sim/analysis/recording/record.h"
#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/report/page/page.h"
#include "sim/report/page/takes.h"

namespace collsim {
namespace {

/// A rank's threads. Events on one thread may not overlap, so each takes the thread that has been free the longest.
class Threads {
 public:
  int take(Duration start, Duration end) {
    auto thread = static_cast<int>(free_at_.size());
    if (!free_at_.empty() && free_at_.top().first <= start) {
      thread = free_at_.top().second;
      free_at_.pop();
    }
    free_at_.emplace(end, thread);
    return thread;
  }

 private:
  using Entry = std::pair<Duration, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> free_at_;
};

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Events are formatted directly, as a tree of a million would take gigabytes.
class TraceWriter {
 public:
  explicit TraceWriter(const ArcGraph& graph) : graph_{graph} {}

  void add(const Recording& recording) {
    add_transfers(recording);
    add_links(recording);
  }

  void add(const JobRecording& job) {
    for (const JobRecording::Track& track : job.tracks) {
      const int process = add_process(track.name);
      const int threads = add_tasks(job, track.work.computations, "compute", process, 0);
      add_tasks(job, track.work.communication, "calls", process, threads);
      if (job.note.empty()) continue;
      add_event(fmt::format(R"("ph":"M","name":"process_labels","pid":{},"args":{{"labels":{}}})", process,
                            json_string(job.note)));
    }
  }

  std::string text() const { return fmt::format("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[{}\n]}}\n", events_); }

 private:
  const std::string& name_of(DeviceId device) const { return graph_.topology().devices[device].name; }

  void add_event(const std::string& members) {
    events_ += fmt::format("{}\n{{{}}}", events_.empty() ? "" : ",", members);
  }

  int add_process(const std::string& name) {
    add_event(fmt::format(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", ++processes_,
                          json_string(name)));
    return processes_;
  }

  /// On threads called `name`, after the first `taken`. Gives how many are taken then.
  int add_tasks(const JobRecording& job, std::vector<TaskId> tasks, std::string_view name, int process, int taken) {
    std::ranges::stable_sort(tasks, {}, [&](TaskId task) { return job.tasks[task].times.start; });
    Threads threads;
    int named = taken;
    for (const TaskId task : tasks) {
      const auto& [activity, times, is_critical] = job.tasks[task];
      const int thread = taken + threads.take(times.start, times.end) + 1;
      if (thread > named) {
        add_event(fmt::format(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{}"}})", process,
                              ++named, name));
      }
      add_event(fmt::format(R"("ph":"X","name":"{}","cat":"{}{}","pid":{},"tid":{},"ts":{},"dur":{},)"
                            R"("args":{{"alone_us":{},"critical":{}}})",
                            job.activities[activity].text, job.activities[activity].kind,
                            is_critical ? ",critical" : "", process, thread, in_microseconds(times.start),
                            in_microseconds(times.end - times.start), in_microseconds(times.alone), is_critical));
    }
    return named;
  }

  void add_transfers(const Recording& recording) {
    std::map<Rank, std::pair<int, Threads>> senders;
    for (const Recording::Transfer& transfer : recording.transfers) senders[transfer.from];
    for (auto& [rank, sender] : senders) sender.first = add_process(recording.algorithm + ": " + name_of(rank));
    for (const Recording::Transfer& one : recording.transfers) {
      if (!one.has_arrived()) continue;  // Other jobs go on.
      auto& [process, threads] = senders[one.from];
      const std::string name = one.in_switches ? std::string{one.adds ? "sum in the switches" : "multicast"}
                                               : fmt::format("{} {}", one.adds ? "add to" : "copy to", one.to);
      add_event(fmt::format(R"("ph":"X","name":"{}","cat":"{}{}","pid":{},"tid":{},"ts":{},"dur":{},)"
                            R"("args":{{"from":{},"to":{},"bytes":{},"channel":{},"critical":{}}})",
                            name, one.is_background ? "background" : "transfer", one.is_critical ? ",critical" : "",
                            process, threads.take(one.start, one.end) + 1, in_microseconds(one.start),
                            in_microseconds(one.end - one.start), one.from, one.to, one.size.value(), one.journey.part,
                            one.is_critical));
    }
  }

  void add_links(const Recording& recording) {
    std::map<ArcId, std::map<Duration, int>> changes;
    for (const Recording::Leg& leg : recording.legs) {
      for (const ArcId arc : leg.arcs.of(recording.arcs)) {
        std::map<Duration, int>& own = changes[arc];
        ++own[std::min(leg.starts_draining, recording.end)];
        --own[std::min(leg.end, recording.end)];
      }
    }
    const int process = add_process(recording.algorithm + ": links");
    for (const auto& [id, own] : changes) {
      const Arc& arc = graph_.arcs()[id];
      const std::string name = json_string(fmt::format("{} -> {}", name_of(arc.from), name_of(arc.to)));
      int flows = 0;
      for (const auto& [time, change] : own) {
        if (change == 0) continue;
        flows += change;
        add_event(fmt::format(R"("ph":"C","name":{},"pid":{},"ts":{},"args":{{"flows":{}}})", name, process,
                              in_microseconds(time), flows));
      }
    }
  }

  const ArcGraph& graph_;
  std::string events_;
  int processes_ = 0;
};

std::string trace_of(const JobRecording& job, const ArcGraph& graph) {
  std::int64_t events = 0;
  for (const auto& [name, work] : job.tracks) events += std::ssize(work.computations) + std::ssize(work.communication);
  if (events > most_legs_recorded) {
    throw InputError{{"--format"},
                     fmt::format("a trace holds up to {} computations and calls, and this job has {}; html shows the "
                                 "start",
                                 most_legs_recorded, events)};
  }
  TraceWriter writer{graph};
  writer.add(job);
  return writer.text();
}

}  // namespace

std::string report_perfetto(const PageSource& source) {
  const Json answer = Json::parse(source.answer);
  if (source.graph == nullptr || answer.value("designs", 1) > 1)
    throw InputError{{"--format"}, "perfetto needs one run, and not a sweep; html shows a sweep"};
  if (source.job != nullptr) return trace_of(*source.job, *source.graph);
  TraceWriter writer{*source.graph};
  std::int64_t legs = 0;
  for (const Take& take : largest_takes(answer)) {
    const std::optional<Recording> recording = source.record(take);
    if (recording) legs += std::ssize(recording->legs);
    if (!recording || !recording->is_whole || legs > most_legs_recorded) {
      throw InputError{{"--format"},
                       fmt::format("a trace holds up to {} legs of transfers, and {} at {} goes past that; take fewer "
                                   "ranks or algorithms, or a smaller size, or html, which shows the start",
                                   most_legs_recorded, take.algorithm, readable(take.size))};
    }
    writer.add(*recording);
  }
  return writer.text();
}

}  // namespace collsim
