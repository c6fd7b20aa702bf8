// A graph of tasks that knows which operation of which file each came from, so that errors can name it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/traces/rank_trace.h"
#include "sim/workload/task_graph.h"

namespace collsim::traces {

/// An operation, and the file that has it.
struct Source {
  const RankTrace* file = nullptr;
  const Operation* operation = nullptr;

  std::string text() const;
  [[noreturn]] void refuse(std::string_view cause) const;
};

class SourcedGraph {
 public:
  /// The graph must outlive this, and get all its tasks from `add`.
  explicit SourcedGraph(TaskGraph& graph) : graph_{graph} {}

  TaskGraph& graph() { return graph_; }
  TaskId add(const Source& source, StreamId stream, const Task& task);
  const Source& source_of(TaskId task) const { return sources_[task]; }
  /// Throws an InputError if tasks wait for each other in a circle.
  void refuse_circles() const;

 private:
  TaskGraph& graph_;
  std::vector<Source> sources_;
};

}  // namespace collsim::traces
