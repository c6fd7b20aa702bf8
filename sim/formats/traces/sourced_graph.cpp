#include "sim/formats/traces/sourced_graph.h"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/formats/wait_circle.h"
#include "sim/workload/trace.h"

namespace collsim::traces {

std::string Source::text() const { return fmt::format("node {} of rank {}", operation->id, file->rank); }

void Source::refuse(std::string_view cause) const {
  throw InputError{{file->path}, fmt::format("node {} {}", operation->id, cause)};
}

TaskId SourcedGraph::add(const Source& source, StreamId stream, const Task& task) {
  sources_.push_back(source);
  return graph_.add(stream, task);
}

void SourcedGraph::refuse_circles() const {
  constexpr std::size_t most_named = 8;
  Traffic tasks(sources_.size());
  for_each_wait(graph_, [&](TaskId waiter, TaskId awaited) { tasks[waiter].after.push_back(awaited); });
  const std::vector<std::int32_t> circle = find_wait_circle(tasks);
  if (circle.empty()) return;
  std::vector<std::string> names;
  for (const TaskId task : std::span{circle}.first(std::min(circle.size(), most_named)))
    names.push_back(sources_[task].text());
  if (circle.size() > most_named) names.push_back(fmt::format("{} more", circle.size() - most_named));
  throw InputError{{sources_[circle.front()].file->path},
                   fmt::format("nodes wait for each other in a circle: {}", fmt::join(names, ", "))};
}

}  // namespace collsim::traces
