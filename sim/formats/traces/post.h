// The sends and receives of a job that has a file for each rank.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "sim/formats/traces/sourced_graph.h"
#include "sim/routing/router.h"
#include "sim/workload/trace.h"

namespace collsim::traces {

class Post {
 public:
  /// Under the `ideal` library, the `working` ranks relay a send that has no path. The first three must outlive this.
  Post(SourcedGraph& tasks, const Topology& topology, const std::vector<Rank>& working, LibraryName library)
      : tasks_{tasks}, topology_{topology}, working_{working}, relays_{library == LibraryName::ideal} {}

  /// Gives the first leg, which alone holds up the sender.
  TaskId add_send(const Source& source, StreamId stream);
  TaskId add_receive(const Source& source, StreamId stream);
  /// Makes each receive wait for its send, and counts that in the `work` of the receiver. Throws an InputError if one
  /// of either is left over.
  void match(std::span<GpuWork> work);

 private:
  /// The messages from one rank to another with one tag. The n-th send meets the n-th receive.
  struct Channel {
    std::vector<TaskId> sends;
    std::vector<TaskId> receives;
  };

  Task leg_task(Rank from, Rank to, Bytes size);
  Rank next_stop(Rank from, Rank to);

  SourcedGraph& tasks_;
  TaskGraph& graph_ = tasks_.graph();
  const Topology& topology_;
  const std::vector<Rank>& working_;
  bool relays_;
  std::optional<Network> network_;
  std::optional<Router> router_;
  std::map<std::tuple<Rank, Rank, std::int64_t>, Channel> channels_;
};

}  // namespace collsim::traces
