#include "sim/formats/traces/post.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace collsim::traces {

TaskId Post::add_send(const Source& source, StreamId stream) {
  const Operation& message = *source.operation;
  const Rank self = source.file->rank;
  const Rank peer = *message.peer;
  Rank stop = next_stop(self, peer);
  const TaskId first = tasks_.add(source, stream, leg_task(self, stop, message.size));
  TaskId last = first;
  for (Rank from = stop; from != peer; from = stop) {
    stop = next_stop(from, peer);
    const TaskId leg =
        tasks_.add(source, graph_.add_stream(graph_.actor_of(stream)), leg_task(from, stop, message.size));
    graph_.wait(leg, std::exchange(last, leg));
  }
  channels_[{self, peer, message.tag}].sends.push_back(last);
  return first;
}

TaskId Post::add_receive(const Source& source, StreamId stream) {
  const Operation& message = *source.operation;
  return channels_[{*message.peer, source.file->rank, message.tag}].receives.emplace_back(
      tasks_.add(source, stream, {}));
}

void Post::match(std::span<GpuWork> work) {
  for (const auto& [key, channel] : channels_) {
    const auto [from, to, tag] = key;
    const std::size_t matched = std::min(channel.sends.size(), channel.receives.size());
    if (channel.sends.size() > matched) {
      const Source& send = tasks_.source_of(channel.sends[matched]);
      send.refuse(fmt::format("sends with tag {} to rank {}, which has no receive for it", tag, to));
    }
    if (channel.receives.size() > matched) {
      const Source& receive = tasks_.source_of(channel.receives[matched]);
      receive.refuse(fmt::format("receives with tag {} from rank {}, which has no send for it", tag, from));
    }
    for (std::size_t index = 0; index < matched; ++index) {
      const TaskId receive = channel.receives[index];
      graph_.wait(receive, channel.sends[index]);
      work[graph_.actor_of(graph_.stream_of(receive))].communication.push_back(channel.sends[index]);
    }
  }
}

Task Post::leg_task(Rank from, Rank to, Bytes size) {
  if (from == to) return {};
  return {graph_.send_id(graph_.groups_id({{from, to}}), std::max(size, 1_B))};
}

Rank Post::next_stop(Rank from, Rank to) {
  if (from == to || !relays_) return to;
  if (!router_) router_.emplace(network_.emplace(topology_), working_, Seed{});
  return router_->next_stop(from, to);
}

}  // namespace collsim::traces
