// A job as computations and library calls on streams, with dependencies. It knows no model and no link.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/schedule/collective.h"

namespace collsim {

using ActorId = std::int32_t;
using StreamId = std::int32_t;
using GroupsId = std::int32_t;
using CallId = std::int32_t;
using TaskId = std::int32_t;

/// Sets of ranks that share none. A root is the first of its group.
using Groups = std::vector<std::vector<Rank>>;

/// A collective that all of some groups run at once.
struct Call {
  Collective collective = Collective::all_reduce;
  GroupsId groups = 0;
  Bytes size;  ///< As nccl-tests means it.
};

struct Task {
  std::optional<CallId> call;  ///< None for a computation.
  Duration duration;           ///< Of a computation, on a GPU at full speed that does nothing else.
  double repeats = 1;          ///< Of a call, back to back.
  /// How much of its actor's GPU it takes. Tasks that take more than all of it slow each other down; with 0, as for
  /// times that were recorded, a computation keeps its duration.
  double gpu_share = 0;
};

/// Ranks that behave alike are one *actor*, whose computations go at the pace of its slowest rank. So a graph may have
/// an actor for each rank, one for each stage of a pipeline, or one for all. An actor has any number of *streams*. A
/// task starts when the one before it on its stream has ended, and all others that it waits for.
class TaskGraph {
 public:
  struct Wait {
    TaskId waiter = 0;
    TaskId awaited = 0;
  };

  ActorId add_actor(std::vector<Rank> ranks) {
    actors_.push_back(std::move(ranks));
    return static_cast<ActorId>(actors_.size()) - 1;
  }

  StreamId add_stream(ActorId actor) {
    streams_.push_back({actor});
    return static_cast<StreamId>(streams_.size()) - 1;
  }

  /// Equal groups get the same id, and equal calls too, so that each is timed once.
  GroupsId groups_id(const Groups& groups) {
    const auto [entry, is_new] = groups_ids_.try_emplace(groups, static_cast<GroupsId>(groups_.size()));
    if (is_new) groups_.push_back(groups);
    return entry->second;
  }

  CallId call_id(const Call& call) {
    const auto [entry, is_new] =
        call_ids_.try_emplace({call.collective, call.groups, call.size.value()}, static_cast<CallId>(calls_.size()));
    if (is_new) calls_.push_back(call);
    return entry->second;
  }

  /// In each of `pairs`, the first sends `size` to the second. That is a scatter of which the root keeps half.
  CallId send_id(GroupsId pairs, Bytes size) { return call_id({Collective::scatter, pairs, 2 * size}); }
  bool is_send(const Call& call) const {
    return call.collective == Collective::scatter && groups(call.groups).front().size() == 2;
  }

  TaskId add(StreamId stream, const Task& task) {
    const auto id = static_cast<TaskId>(tasks_.size());
    tasks_.push_back(task);
    stream_of_.push_back(stream);
    Stream& state = streams_[stream];
    if (state.last && stream_of_[*state.last] != stream) wait(id, *state.last);
    state.last = id;
    return id;
  }

  /// Either may have been added first.
  void wait(TaskId waiter, TaskId awaited) { waits_.push_back({waiter, awaited}); }

  /// Makes a task the next on one more stream. Where each rank has a graph of its own, the first to reach a collective
  /// or a send adds it, and the others join it.
  void join(StreamId stream, TaskId task) {
    if (const std::optional<TaskId> earlier = std::exchange(streams_[stream].last, task)) wait(task, *earlier);
  }

  std::optional<TaskId> last_on(StreamId stream) const { return streams_[stream].last; }

  std::span<const std::vector<Rank>> actors() const { return actors_; }
  int stream_count() const { return static_cast<int>(streams_.size()); }
  ActorId actor_of(StreamId stream) const { return streams_[stream].actor; }
  const Groups& groups(GroupsId id) const { return groups_[id]; }
  std::span<const Call> calls() const { return calls_; }
  std::span<const Task> tasks() const { return tasks_; }
  /// The one that it was added to.
  StreamId stream_of(TaskId task) const { return stream_of_[task]; }
  /// All but those for the task before on the same stream.
  std::span<const Wait> waits() const { return waits_; }

 private:
  struct Stream {
    ActorId actor = 0;
    std::optional<TaskId> last;
  };

  std::vector<std::vector<Rank>> actors_;
  std::vector<Stream> streams_;
  std::vector<Groups> groups_;
  std::map<Groups, GroupsId> groups_ids_;
  std::vector<Call> calls_;
  std::map<std::tuple<Collective, GroupsId, double>, CallId> call_ids_;
  std::vector<Task> tasks_;
  std::vector<StreamId> stream_of_;
  std::vector<Wait> waits_;
};

/// When a task ran.
struct TaskTimes {
  Duration start;
  Duration end;
  Duration alone;  ///< What it would have taken with its links and its GPU to itself.
};

}  // namespace collsim
