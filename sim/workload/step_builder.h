// Writes training steps into a task graph, with one actor for each stage of the pipeline.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/workload/data_parallel.h"
#include "sim/workload/pipeline.h"
#include "sim/workload/task_graph.h"

namespace collsim {

/// What a job's tasks are for.
struct TaskRoles {
  TaskId first = 0;
  /// For each task from the first: the axis of a call, or the one to blame if a computation is slowed.
  std::vector<Axis> axes;
  std::vector<std::optional<Visit>> visits;  ///< For each task too. None in the update.
  std::vector<StreamId> computing;           ///< For each stage.
};

class StepBuilder {
 public:
  /// The layout must have no misfit, and as many GPUs as `ranks`. The graph, the training and the GPU must outlive
  /// this.
  StepBuilder(TaskGraph& graph, const Training& training, const Gpu& gpu, std::span<const Rank> ranks);
  StepBuilder(const StepBuilder&) = delete;

  /// It follows the one before. Gives the task that ends it.
  TaskId add_step();
  /// Nobody else may have added tasks between the steps.
  const TaskRoles& roles() const { return roles_; }

 private:
  struct Stage {
    std::vector<Rank> ranks;
    Block whole;
    StreamId main = 0;  ///< Computation, and the calls that it waits for.
    StreamId beside = 0;
    StreamId gathers = 0;
    StreamId reductions = 0;
    std::array<StreamId, 2> sends{};  ///< Forward and backward.
    std::array<CallId, 2> send_calls{};
    std::map<std::pair<int, int>, GroupsId> teams;  ///< By size and stride.
    std::vector<TaskId> awaited;                    ///< By the next task of `main`.
    std::optional<TaskId> prefetch_from;            ///< Weights are gathered one block ahead.
  };

  /// How a visit is tied to those of other stages.
  struct Handover {
    TaskId first = 0;
    TaskId send = 0;
  };

  void connect_stages();
  Handover add_visit(Stage& stage, const Visit& visit);
  TaskId add_block(Stage& stage, const Block& block, const Visit& visit);
  TaskId add_pass(Stage& stage, const Pass& pass);
  TaskId add_send(Stage& stage, bool is_backward);
  TaskId add_update();

  bool gathers_in(const Visit& visit) const;
  bool scatters_in(const Visit& visit) const;
  bool sums_in(const Visit& visit) const;

  Task call_of(Stage& stage, const Exchange& exchange);
  TaskId compute(Stage& stage, Duration duration, Axis beside = Axis::data);
  TaskId add_to_main(Stage& stage, const Task& task, Axis axis);
  TaskId add_beside(StreamId stream, Task task, Axis axis, std::optional<TaskId> after);
  void call_on_main(Stage& stage, const Pass& calls);
  /// Gives the last, if they overlap and there are any.
  std::optional<TaskId> call_on(Stage& stage, StreamId stream, const Pass& calls, std::optional<TaskId> after);
  /// Makes the main stream wait for them all, and gives the task that does.
  TaskId meet(std::span<const TaskId> tasks);

  TaskGraph& graph_;
  const Training& training_;
  const ParallelLayout& layout_;
  const Gpu& gpu_;
  ModelBlocks blocks_;
  std::vector<Chunk> chunks_;
  std::vector<Stage> stages_;
  TaskRoles roles_;
};

}  // namespace collsim
