#include "sim/formats/schedules/msccl_tasks.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "sim/schedule/address.h"

namespace collsim::msccl {
namespace {

class TaskMaker {
 public:
  TaskMaker(Moves& moves, const std::function<int(int from, int to)>& next_stop)
      : next_stop_{next_stop}, scratch_chunks_{moves.scratch_chunks}, uses_{static_cast<int>(scratch_chunks_.size())} {
    for (auto first = moves.moves.begin(), end = first; first != moves.moves.end(); first = end) {
      end = std::find_if(first, moves.moves.end(), [&](const Move& move) { return move.step != first->step; });
      add_step({first, end});
    }
  }

  std::vector<Task> take() { return std::move(tasks_); }

 private:
  /// As much of a move as one step can carry, on its way.
  struct Parcel {
    const Move* move = nullptr;
    int holder = 0;
    Operand place;
    Operand target;
    int count = 0;
  };

  struct Uses {
    int write = none;
    std::vector<int> reads;  ///< Since then.
  };

  /// The tasks of a lane's latest step, and of the one before.
  struct LaneState {
    int step = none;
    std::vector<int> current;
    std::vector<int> before;
  };

  struct Pair {
    int messages = 0;
    std::map<std::pair<int, int>, int> streams;
  };

  /// All that is sent in a step is read before anything lands.
  void add_step(std::span<const Move> moves) {
    std::vector<Parcel> travelling;
    std::vector<Parcel> local;
    for (const Move& move : moves) {
      for (const SlotRun& run : move.runs) {
        for (int done = 0; done < run.count; done += most_chunks_per_step) {
          (move.from == move.to ? local : travelling)
              .push_back({&move,
                          move.from,
                          {move.source, run.source + done},
                          {move.target, run.target + done},
                          std::min(run.count - done, most_chunks_per_step)});
        }
      }
    }
    std::vector<int> sends = send(travelling);
    for (const Parcel& parcel : local) {
      const StepType* type = step_type(parcel.move->action == Action::reduce ? "re" : "cpy");
      join_lane(add({parcel.holder, none, {type, parcel.place, parcel.target, parcel.count}}), *parcel.move);
    }
    while (!travelling.empty()) {
      for (std::size_t index = 0; index < travelling.size(); ++index) receive(travelling[index], sends[index]);
      std::erase_if(travelling, [](const Parcel& parcel) { return parcel.holder == parcel.move->to; });
      sends = send(travelling);
    }
  }

  std::vector<int> send(const std::vector<Parcel>& parcels) {
    std::vector<int> sends;
    for (const Parcel& parcel : parcels) {
      const Move& move = *parcel.move;
      const int peer = next_stop_(parcel.holder, move.to);
      Pair& pair = pairs_[{parcel.holder, peer}];
      const auto new_stream = static_cast<int>(pair.streams.size());
      const int stream = pair.streams.try_emplace({move.part, move.lane}, new_stream).first->second;
      sends.push_back(add(
          {parcel.holder, peer, {step_type("s"), parcel.place, parcel.place, parcel.count}, pair.messages++, stream}));
      if (parcel.holder == move.from) join_lane(sends.back(), move);
    }
    return sends;
  }

  void receive(Parcel& parcel, int send) {
    const Task sent = tasks_[send];
    const bool has_arrived = sent.peer == parcel.move->to;
    parcel.holder = sent.peer;
    parcel.place = parcel.target;
    if (!has_arrived) {
      parcel.place = {Buffer::scratch, scratch_chunks_[parcel.holder]};
      scratch_chunks_[parcel.holder] += parcel.count;
    }
    const StepType* type = step_type(has_arrived && parcel.move->action == Action::reduce ? "rrc" : "r");
    add({sent.peer, sent.rank, {type, parcel.place, parcel.place, parcel.count}, sent.message, sent.stream});
  }

  int add(Task task) {
    const auto index = static_cast<int>(tasks_.size());
    const Step& step = task.step;
    for (int item = 0; step.type->reads_source && item < step.count; ++item) {
      Uses& uses = uses_[{task.rank, step.source.buffer, step.source.offset + item}];
      task.after.push_back(uses.write);
      uses.reads.push_back(index);
    }
    for (int item = 0; step.type->stores && item < step.count; ++item) {
      const Uses uses = std::exchange(uses_[{task.rank, step.target.buffer, step.target.offset + item}], {index});
      task.after.push_back(uses.write);
      task.after.insert(task.after.end(), uses.reads.begin(), uses.reads.end());
    }
    std::erase_if(task.after, [&](int earlier) { return earlier == none || earlier == index; });
    std::ranges::sort(task.after);
    task.after = {task.after.begin(), std::unique(task.after.begin(), task.after.end())};
    tasks_.push_back(std::move(task));
    return index;
  }

  void join_lane(int task, const Move& move) {
    LaneState& lane = lanes_[{move.from, move.part, move.lane}];
    if (std::exchange(lane.step, move.step) != move.step) lane.before = std::exchange(lane.current, {});
    lane.current.push_back(task);
    tasks_[task].after.insert(tasks_[task].after.end(), lane.before.begin(), lane.before.end());
  }

  const std::function<int(int from, int to)>& next_stop_;
  std::vector<int>& scratch_chunks_;
  PerSlot<Uses> uses_;
  std::map<std::tuple<int, int, int>, LaneState> lanes_;
  std::map<std::pair<int, int>, Pair> pairs_;
  std::vector<Task> tasks_;
};

}  // namespace

std::vector<Task> tasks_of(Moves& moves, const std::function<int(int from, int to)>& next_stop) {
  return TaskMaker{moves, next_stop}.take();
}

}  // namespace collsim::msccl
