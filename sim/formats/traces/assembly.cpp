#include "sim/formats/traces/assembly.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/traces/groups.h"
#include "sim/formats/wait_circle.h"
#include "sim/routing/router.h"

namespace collsim::traces {
namespace {

using Kind = Operation::Kind;

/// An operation, and the file that has it.
struct Source {
  const RankTrace* file = nullptr;
  const Operation* operation = nullptr;

  std::string text() const { return fmt::format("node {} of rank {}", operation->id, file->rank); }
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError{{file->path}, fmt::format("node {} {}", operation->id, cause)};
  }
};

std::string call_text(const Operation& call) {
  return fmt::format("{} of {}", name_of(collective_names, call.collective), exact_text(call.size));
}

/// One collective, which each member of its group must reach.
struct Meeting {
  Source first;
  Bytes size;  ///< The largest that any member gives.
  std::vector<Rank> members;
  std::optional<TaskId> task;
};

/// The messages from one rank to another with one tag. The n-th send meets the n-th receive.
struct Channel {
  std::vector<TaskId> sends;
  std::vector<TaskId> receives;
};

class Assembler {
 public:
  Assembler(std::span<const RankTrace> files, const Topology& topology, LibraryName library)
      : files_{files},
        topology_{topology},
        library_{library},
        job_ranks_{files.size() > 1 ? static_cast<int>(files.size())
                                    : files[0].job_ranks.value_or(topology.rank_count)} {}

  Trace assemble() && {
    if (job_ranks_ > topology_.rank_count) {
      throw InputError{{files_[0].path},
                       fmt::format("the job has {} ranks, and the topology has {}; give it more, as with --set nodes=N",
                                   job_ranks_, topology_.rank_count)};
    }
    const std::vector<Rank> working = without_cut(strided_ranks(0, 1, job_ranks_));
    if (working.empty()) throw InputError{"every rank of the job is cut"};
    trace_.ranks = static_cast<int>(working.size());
    trace_.one_stands_for_all = is_alone() && job_ranks_ > 1;
    if (!is_alone()) match_collectives();
    for (const RankTrace& file : files_) {
      if (is_alone()) add_actor(file, working);
      if (!is_alone() && !is_cut(file.rank)) add_actor(file, {file.rank});
    }
    match_messages();
    refuse_circles();
    add_notes();
    return std::move(trace_);
  }

 private:
  bool is_alone() const { return files_.size() == 1; }
  bool is_cut(Rank rank) const { return topology_.devices[rank].cut; }

  std::vector<Rank> without_cut(std::vector<Rank> ranks) const {
    if (std::ranges::max(ranks) >= job_ranks_)
      throw InputError{
          {files_[0].path},
          fmt::format("a group has rank {}, but the job has {} ranks", std::ranges::max(ranks), job_ranks_)};
    std::erase_if(ranks, [&](Rank rank) { return is_cut(rank); });
    return ranks;
  }

  /// The n-th collective of a group on one rank is the n-th on the others.
  void match_collectives() {
    groups_ = match_groups(files_);
    meetings_.resize(groups_.all.size());
    for (const RankTrace& file : files_) {
      std::map<int, std::size_t> reached;
      for (const Operation& operation : file.operations) {
        if (operation.kind != Kind::collective) continue;
        const int group = groups_.places[file.rank][operation.group];
        if (reached[group] == meetings_[group].size()) meetings_[group].push_back({{&file, &operation}});
        meet(meetings_[group][reached[group]++], {&file, &operation});
      }
    }
    for (std::size_t group = 0; group < meetings_.size(); ++group) {
      for (const Meeting& meeting : meetings_[group]) require_all(meeting, groups_.all[group].ranks);
    }
  }

  static void meet(Meeting& meeting, const Source& source) {
    const Operation& own = *source.operation;
    const Operation& first = *meeting.first.operation;
    const bool sizes_may_differ = has_blocks(own.collective) || own.collective == Collective::barrier;
    if (own.collective != first.collective || (own.size != first.size && !sizes_may_differ)) {
      source.refuse(
          fmt::format("({}) meets {} ({}); the ranks of a group must run the same collectives in the same order",
                      call_text(own), meeting.first.text(), call_text(first)));
    }
    meeting.size = std::max(meeting.size, own.size);
    meeting.members.push_back(source.file->rank);
  }

  static void require_all(const Meeting& meeting, std::span<const Rank> group) {
    for (const Rank rank : group) {
      if (std::ranges::binary_search(meeting.members, rank)) continue;
      meeting.first.refuse(fmt::format("({}) has no match on rank {}, whose file has fewer collectives in that group",
                                       call_text(*meeting.first.operation), rank));
    }
  }

  void add_actor(const RankTrace& file, std::vector<Rank> ranks) {
    const ActorId actor = trace_.graph.add_actor(std::move(ranks));
    GpuWork& work = trace_.work.emplace_back();
    reached_.clear();
    const std::vector<StreamId> streams = streams_for(file, actor);
    std::vector<TaskId> tasks;
    for (const Operation& operation : file.operations) {
      const TaskId task = tasks.emplace_back(add({&file, &operation}, streams[tasks.size()]));
      if (operation.kind != Kind::host)
        (operation.kind == Kind::computation ? work.computations : work.communication).push_back(task);
    }
    for (int place = 0; place < file.awaited.size(); ++place) {
      for (const std::int32_t earlier : file.awaited[place]) trace_.graph.wait(tasks[place], tasks[earlier]);
    }
    trace_.recorded = std::max(trace_.recorded, file.recorded);
  }

  /// An operation with no stream goes right behind one that it waits for anyway, or else on a stream of its own.
  std::vector<StreamId> streams_for(const RankTrace& file, ActorId actor) {
    std::vector<StreamId> streams;
    std::map<std::int32_t, StreamId> named;
    std::vector<bool> has_room_behind(file.operations.size());
    for (int place = 0; place < file.awaited.size(); ++place) {
      if (const std::optional<std::int32_t> stream = file.operations[place].stream) {
        if (!named.contains(*stream)) named[*stream] = trace_.graph.add_stream(actor);
        streams.push_back(named[*stream]);
        continue;
      }
      const std::span<const std::int32_t> awaited = file.awaited[place];
      const auto ahead =
          std::ranges::find_if(awaited, [&](std::int32_t earlier) -> bool { return has_room_behind[earlier]; });
      if (ahead != awaited.end()) has_room_behind[*ahead] = false;
      streams.push_back(ahead != awaited.end() ? streams[*ahead] : trace_.graph.add_stream(actor));
      has_room_behind[place] = true;
    }
    return streams;
  }

  TaskId add(const Source& source, StreamId stream) {
    const Operation& operation = *source.operation;
    if (operation.kind == Kind::collective && !is_alone()) return add_collective(source, stream);
    if (operation.peer && !is_alone()) return add_message(source, stream);
    if (operation.peer && !source.file->job_ranks) refuse_missing_peer(source);
    if (operation.kind == Kind::collective || operation.kind == Kind::send) return add_for_all(source, stream);
    // When a receive ends is up to its sender, whom one rank's trace does not show.
    if (operation.kind == Kind::unsized || operation.kind == Kind::receive) {
      ++unsized_;
      unsized_time_ += operation.duration;
    }
    // Times that were recorded on streams already show how those shared the GPU.
    const bool takes_gpu = operation.kind == Kind::computation && !operation.stream && operation.duration > Duration{};
    return add_task(source, stream, {.duration = operation.duration, .gpu_share = takes_gpu ? 1.0 : 0.0});
  }

  TaskId add_task(const Source& source, StreamId stream, const Task& task) {
    sources_.push_back(source);
    return trace_.graph.add(stream, task);
  }

  /// What is left of some groups once the cut ranks are gone. A rank alone has no one to talk to.
  struct LiveGroups {
    std::optional<GroupsId> id;
    int recorded_size = 0;
  };

  template <typename MakeGroups>
  const LiveGroups& live_groups(int key, const MakeGroups& make_groups) {
    const auto [entry, is_new] = live_groups_.try_emplace(key);
    if (!is_new) return entry->second;
    Groups groups = make_groups();
    entry->second.recorded_size = static_cast<int>(groups.front().size());
    for (std::vector<Rank>& group : groups) group = without_cut(std::move(group));
    std::erase_if(groups, [](const std::vector<Rank>& group) { return group.size() < 2; });
    if (!groups.empty()) entry->second.id = trace_.graph.groups_id(groups);
    return entry->second;
  }

  Task call_task(Collective collective, const LiveGroups& groups, Bytes size, bool is_a_block) {
    if (!groups.id) return {};
    return {
        trace_.graph.call_id({collective, *groups.id, std::max(is_a_block ? size * groups.recorded_size : size, 1_B)})};
  }

  /// Every rank does as this one does, so a send becomes an exchange between ranks that are as far apart.
  TaskId add_for_all(const Source& source, StreamId stream) {
    const Operation& call = *source.operation;
    const RankTrace& file = *source.file;
    const LiveGroups& groups = live_groups(call.peer ? -1 - *call.peer : call.group, [&] {
      return groups_like(call.peer ? std::vector{file.rank, *call.peer} : file.groups[call.group].ranks, job_ranks_);
    });
    const Collective collective = call.kind == Kind::send ? Collective::send_recv : call.collective;
    if (!call.peer && file.groups[call.group].ranks.empty() && !file.groups[call.group].name.empty())
      has_unlisted_groups_ = true;
    return add_task(source, stream, call_task(collective, groups, call.size, call.size_is_a_block));
  }

  TaskId add_collective(const Source& source, StreamId stream) {
    const Operation& call = *source.operation;
    const int group = groups_.places[source.file->rank][call.group];
    Meeting& meeting = meetings_[group][reached_[group]++];
    if (meeting.task) {
      trace_.graph.join(stream, *meeting.task);
    } else {
      const LiveGroups& groups = live_groups(group, [&] { return Groups{groups_.all[group].ranks}; });
      meeting.task = add_task(source, stream, call_task(call.collective, groups, meeting.size, call.size_is_a_block));
    }
    return *meeting.task;
  }

  [[noreturn]] static void refuse_missing_peer(const Source& source) {
    source.refuse(fmt::format("talks to rank {}, whose file is missing", *source.operation->peer));
  }

  TaskId add_message(const Source& source, StreamId stream) {
    const Operation& message = *source.operation;
    const Rank self = source.file->rank;
    const Rank peer = *message.peer;
    if (peer >= job_ranks_) refuse_missing_peer(source);
    if (is_cut(peer)) source.refuse(fmt::format("talks to rank {}, which is cut", peer));
    if (message.kind == Kind::receive)
      return channels_[{peer, self, message.tag}].receives.emplace_back(add_task(source, stream, {}));
    // Only the first leg holds up the sender.
    Rank stop = next_stop(self, peer);
    const TaskId first = add_task(source, stream, leg_task(self, stop, message.size));
    TaskId last = first;
    for (Rank from = stop; from != peer; from = stop) {
      stop = next_stop(from, peer);
      const TaskId leg =
          add_task(source, trace_.graph.add_stream(trace_.graph.actor_of(stream)), leg_task(from, stop, message.size));
      trace_.graph.wait(leg, std::exchange(last, leg));
    }
    channels_[{self, peer, message.tag}].sends.push_back(last);
    return first;
  }

  Task leg_task(Rank from, Rank to, Bytes size) {
    if (from == to) return {};
    return {trace_.graph.send_id(trace_.graph.groups_id({{from, to}}), std::max(size, 1_B))};
  }

  Rank next_stop(Rank from, Rank to) {
    if (from == to || library_ != LibraryName::ideal) return to;
    if (!router_) router_.emplace(network_.emplace(topology_), without_cut(strided_ranks(0, 1, job_ranks_)), Seed{});
    return router_->next_stop(from, to);
  }

  void match_messages() {
    for (const auto& [key, channel] : channels_) {
      const auto [from, to, tag] = key;
      const std::size_t matched = std::min(channel.sends.size(), channel.receives.size());
      if (channel.sends.size() > matched)
        sources_[channel.sends[matched]].refuse(
            fmt::format("sends with tag {} to rank {}, which has no receive for it", tag, to));
      if (channel.receives.size() > matched)
        sources_[channel.receives[matched]].refuse(
            fmt::format("receives with tag {} from rank {}, which has no send for it", tag, from));
      for (std::size_t index = 0; index < matched; ++index) {
        const TaskId receive = channel.receives[index];
        trace_.graph.wait(receive, channel.sends[index]);
        trace_.work[trace_.graph.actor_of(trace_.graph.stream_of(receive))].communication.push_back(
            channel.sends[index]);
      }
    }
  }

  void refuse_circles() const {
    constexpr std::size_t most_named = 8;
    Traffic tasks(sources_.size());
    for_each_wait(trace_.graph, [&](TaskId waiter, TaskId awaited) { tasks[waiter].after.push_back(awaited); });
    const std::vector<std::int32_t> circle = find_wait_circle(tasks);
    if (circle.empty()) return;
    std::vector<std::string> names;
    for (const TaskId task : std::span{circle}.first(std::min(circle.size(), most_named)))
      names.push_back(sources_[task].text());
    if (circle.size() > most_named) names.push_back(fmt::format("{} more", circle.size() - most_named));
    throw InputError{{sources_[circle.front()].file->path},
                     fmt::format("nodes wait for each other in a circle: {}", fmt::join(names, ", "))};
  }

  void add_notes() {
    std::vector<std::string>& notes = trace_.notes;
    if (trace_.one_stands_for_all) {
      notes.push_back(
          fmt::format("one rank's trace stands for all {} ranks{}", trace_.ranks,
                      files_[0].job_ranks ? "" : " of the topology, as it does not say how many there were"));
    }
    if (has_unlisted_groups_)
      notes.emplace_back("groups whose ranks the file does not list are taken to span all ranks");
    if (unsized_ > 0) {
      notes.push_back(
          fmt::format("calls with no known size or sender keep their recorded times on any network: {}, for {} in all",
                      unsized_, readable(unsized_time_)));
    }
    for (const RankTrace& file : files_) {
      for (const std::string& note : file.notes) {
        if (std::ranges::count(notes, note) == 0) notes.push_back(note);
      }
    }
  }

  std::span<const RankTrace> files_;
  const Topology& topology_;
  LibraryName library_;
  int job_ranks_;
  Trace trace_;
  std::optional<Network> network_;
  std::optional<Router> router_;
  std::vector<Source> sources_;  ///< Of each task.
  JobGroups groups_;
  std::map<int, LiveGroups> live_groups_;
  std::vector<std::vector<Meeting>> meetings_;  ///< For each of the job's groups.
  std::map<int, std::size_t> reached_;          ///< How many of them the rank that is being added has had.
  std::map<std::tuple<Rank, Rank, std::int64_t>, Channel> channels_;
  int unsized_ = 0;
  Duration unsized_time_;
  bool has_unlisted_groups_ = false;
};

}  // namespace

Trace assemble(std::span<const RankTrace> files, const Topology& topology, LibraryName library) {
  return Assembler{files, topology, library}.assemble();
}

}  // namespace collsim::traces
