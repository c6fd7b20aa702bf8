#include "sim/formats/traces/assembly.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/traces/groups.h"
#include "sim/formats/traces/meetings.h"
#include "sim/formats/traces/post.h"
#include "sim/formats/traces/sourced_graph.h"

namespace collsim::traces {
namespace {

using Kind = Operation::Kind;

int ranks_of_job(std::span<const RankTrace> files, const Topology& topology) {
  const int ranks =
      files.size() > 1 ? static_cast<int>(files.size()) : files[0].job_ranks.value_or(topology.rank_count);
  if (ranks <= topology.rank_count) return ranks;
  throw InputError{{files[0].path},
                   fmt::format("the job has {} ranks, and the topology has {}; give it more, as with --set nodes=N",
                               ranks, topology.rank_count)};
}

class Assembler {
 public:
  Assembler(std::span<const RankTrace> files, const Topology& topology, LibraryName library)
      : files_{files},
        topology_{topology},
        job_ranks_{ranks_of_job(files, topology)},
        working_{without_cut(strided_ranks(0, 1, job_ranks_))},
        post_{tasks_, topology, working_, library} {}

  Trace assemble() && {
    if (working_.empty()) throw InputError{{files_[0].path}, "every rank of the job is cut"};
    trace_.ranks = static_cast<int>(working_.size());
    trace_.one_stands_for_all = is_alone() && job_ranks_ > 1;
    if (is_alone()) {
      add_actor(files_[0], working_);
    } else {
      groups_ = match_groups(files_);
      meetings_ = match_collectives(files_, groups_);
      for (const Rank rank : working_) add_actor(files_[rank], {rank});
      post_.match(trace_.work);
    }
    tasks_.refuse_circles();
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
    return tasks_.add(source, stream, {.duration = operation.duration, .gpu_share = takes_gpu ? 1.0 : 0.0});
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
    return tasks_.add(source, stream, call_task(collective, groups, call.size, call.size_is_a_block));
  }

  TaskId add_collective(const Source& source, StreamId stream) {
    const Operation& call = *source.operation;
    const int group = groups_.places[source.file->rank][call.group];
    Meeting& meeting = meetings_[group][reached_[group]++];
    if (meeting.task) {
      trace_.graph.join(stream, *meeting.task);
    } else {
      const LiveGroups& groups = live_groups(group, [&] { return Groups{groups_.all[group].ranks}; });
      meeting.task = tasks_.add(source, stream, call_task(call.collective, groups, meeting.size, call.size_is_a_block));
    }
    return *meeting.task;
  }

  [[noreturn]] static void refuse_missing_peer(const Source& source) {
    source.refuse(fmt::format("talks to rank {}, whose file is missing", *source.operation->peer));
  }

  TaskId add_message(const Source& source, StreamId stream) {
    const Operation& message = *source.operation;
    const Rank peer = *message.peer;
    if (peer >= job_ranks_) refuse_missing_peer(source);
    if (is_cut(peer)) source.refuse(fmt::format("talks to rank {}, which is cut", peer));
    return message.kind == Kind::receive ? post_.add_receive(source, stream) : post_.add_send(source, stream);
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
  int job_ranks_;
  std::vector<Rank> working_;  ///< Those of them that are not cut.
  Trace trace_;
  SourcedGraph tasks_{trace_.graph};
  Post post_;
  JobGroups groups_;
  std::map<int, LiveGroups> live_groups_;
  std::vector<std::vector<Meeting>> meetings_;  ///< For each of the job's groups.
  std::map<int, std::size_t> reached_;          ///< How many of them the rank that is being added has had.
  int unsized_ = 0;
  Duration unsized_time_;
  bool has_unlisted_groups_ = false;
};

}  // namespace

Trace assemble(std::span<const RankTrace> files, const Topology& topology, LibraryName library) {
  return Assembler{files, topology, library}.assemble();
}

}  // namespace collsim::traces
