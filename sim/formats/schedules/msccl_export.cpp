// The last stage of writing MSCCL: tasks go into thread blocks, within the runtime's limits.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "sim/formats/schedule_file.h"
#include "sim/formats/schedules/file_limits.h"
#include "sim/formats/schedules/msccl_tasks.h"
#include "sim/formats/schedules/msccl_verifier.h"

namespace collsim {
namespace msccl {
namespace {

constexpr Bytes any_size = 1024_GiB;

/// How the messages of two ranks are dealt over channels.
struct Spread {
  int channels = 1;
  bool by_stream = true;  ///< That keeps lanes apart. If not, messages take turns, which keeps blocks short.
};

std::vector<Spread> spreads() {
  std::vector<Spread> all;
  for (int channels = most_channels; channels >= 1; channels /= 2) all.push_back({channels, true});
  for (int channels = 2; channels <= most_channels; channels *= 2) all.push_back({channels, false});
  return all;
}

/// A block either sends or receives, so a send that waits for room never holds up the receive that would make it.
class Assembly {
 public:
  Assembly(const std::vector<Task>& tasks, Algorithm frame, Spread spread)
      : algorithm_{std::move(frame)}, spread_{spread} {
    std::set<std::tuple<int, int, bool>> ends;
    std::map<std::pair<int, bool>, int> peers;
    for (const Task& task : tasks) {
      if (task.peer != none && ends.emplace(task.rank, task.peer, task.step.type->sends).second)
        has_many_peers_ |= ++peers[{task.rank, task.step.type->sends}] > most_peers_per_channel;
    }
    for (const Task& task : tasks) add(task);
  }

  Algorithm take() { return std::move(algorithm_); }

 private:
  struct Seat {
    int block = 0;
    int step = 0;
  };

  int channel_of(const Task& task) const {
    if (task.peer == none) return 0;
    const int ranks = algorithm_.ranks();
    const int ahead = (task.step.type->sends ? task.peer - task.rank + ranks : task.rank - task.peer + ranks) % ranks;
    const int band = has_many_peers_ ? (ahead - 1) / most_peers_per_channel : 0;
    return band * spread_.channels + (spread_.by_stream ? task.stream : task.message) % spread_.channels;
  }

  int block_of(const Task& task) {
    std::vector<Block>& blocks = algorithm_.gpus[task.rank].blocks;
    const Block wanted{task.step.type->sends ? task.peer : none, task.step.type->receives ? task.peer : none,
                       channel_of(task)};
    const auto [entry, is_new] = block_ids_.try_emplace(
        {task.rank, wanted.sends_to, wanted.receives_from, wanted.channel}, static_cast<int>(blocks.size()));
    if (is_new) blocks.push_back(wanted);
    return entry->second;
  }

  /// The last step of each other block that the task needs, unless its own block has waited for that already.
  std::vector<Seat> waits_of(const Task& task, int block) {
    std::map<int, int> needed;
    for (const int earlier : task.after) {
      const Seat seat = seats_[earlier];
      if (seat.block != block) needed[seat.block] = std::max(needed[seat.block], seat.step);
    }
    std::vector<Seat> waits;
    for (const auto& [other, step] : needed) {
      int& steps_had = steps_had_[{task.rank, block, other}];
      if (step >= steps_had) waits.push_back({other, step});
      steps_had = std::max(steps_had, step + 1);
    }
    return waits;
  }

  /// A step has one dependency, so the others go into nops before it.
  void add(const Task& task) {
    const int block = block_of(task);
    std::vector<Block>& blocks = algorithm_.gpus[task.rank].blocks;
    std::vector<Step>& steps = blocks[block].steps;
    const std::vector<Seat> waits = waits_of(task, block);
    const auto append = [&](Step step, const Seat* awaited) {
      step.number = static_cast<int>(steps.size());
      if (awaited != nullptr) {
        step.awaited_block = awaited->block;
        step.awaited_step = awaited->step;
        blocks[awaited->block].steps[awaited->step].publishes = true;
      }
      steps.push_back(step);
    };
    for (std::size_t index = 0; index + 1 < waits.size(); ++index) append({step_type("nop")}, &waits[index]);
    append(task.step, waits.empty() ? nullptr : &waits.back());
    seats_.push_back({block, steps.back().number});
  }

  Algorithm algorithm_;
  Spread spread_;
  bool has_many_peers_ = false;
  std::map<std::array<int, 4>, int> block_ids_;
  std::map<std::array<int, 3>, int> steps_had_;  // By rank, block and the block that it waits for.
  std::vector<Seat> seats_;                      // For each task.
};

void require_expressible(const StoredSchedule& stored) {
  using enum Collective;
  const Collective collective = stored.collective;
  if (collective == gather || collective == scatter || collective == send_recv || collective == barrier)
    throw InputError{fmt::format("its runtime has no {}", name_of(collective_names, collective))};
  if (stored.schedule.works_in_switches())
    throw InputError{"it has switches sum or multicast, and a step goes from one GPU to one other"};
  std::int64_t slots = 0;
  for (const Part& part : stored.schedule.parts) slots += part.program->members * part.program->slots;
  if (slots > most_transfers_in_a_file)
    throw InputError{
        fmt::format("its ranks have {} slots in all, and the limit is {}", slots, most_transfers_in_a_file)};
}

/// All but the thread blocks.
Algorithm frame_of(const StoredSchedule& stored, const Moves& moves) {
  // Microsoft's runtime takes sizes below maxBytes only.
  Algorithm frame{.name = stored.name,
                  .collective = stored.collective,
                  .chunks = moves.chunks,
                  .in_place = moves.in_place,
                  .out_of_place = !moves.in_place,
                  .min_bytes = static_cast<std::int64_t>(stored.least_size.value_or(Bytes{}).value()),
                  .max_bytes = static_cast<std::int64_t>(stored.most_size.value_or(any_size).value()) + 1};
  const bool gathers = stored.collective == Collective::all_gather;
  for (const int scratch : moves.scratch_chunks)
    frame.gpus.push_back({{gathers ? 0 : moves.chunks, gathers || !moves.in_place ? moves.chunks : 0, scratch}});
  return frame;
}

/// Why the runtime could not run it; empty if it can.
std::string obstacle_in(const Algorithm& algorithm) {
  if (std::string broken = broken_limit(algorithm, microsoft_limits); !broken.empty()) return broken;
  try {
    const Order order{algorithm};
    if (order.stalled_send() != nullptr) return "more messages would wait on a connection than it holds";
    verify(algorithm, order, algorithm.name);
  } catch (const FileFlaw& flaw) {
    throw InputError{fmt::format("it would go wrong at rank {}: {}", flaw.rank.value_or(0), flaw.cause)};
  }
  return "";
}

MscclFile exported(const StoredSchedule& stored, const NextStop& next_stop) {
  require_expressible(stored);
  Moves moves = moves_of(listed_parts(stored.schedule), stored.collective);
  const std::vector<Rank> ranks = stored.schedule.ranks();
  const std::vector<Task> tasks = tasks_of(moves, [&](int from, int to) {
    return static_cast<int>(std::ranges::lower_bound(ranks, next_stop(ranks[from], ranks[to])) - ranks.begin());
  });
  std::optional<Algorithm> best;
  std::string plainest_obstacle;
  for (const Spread& spread : spreads()) {
    Algorithm algorithm = Assembly{tasks, frame_of(stored, moves), spread}.take();
    const bool fits_rccl = broken_limit(algorithm, rccl_limits).empty();
    if (best && !fits_rccl) continue;
    const std::string obstacle = obstacle_in(algorithm);
    if (spread.channels == 1) plainest_obstacle = obstacle;
    if (obstacle.empty()) best = std::move(algorithm);
    if (obstacle.empty() && fits_rccl) break;
  }
  if (!best) throw InputError{plainest_obstacle + "; no other use of channels fits either"};
  return {as_xml(*best), moves.chunks, moves.rounding_loss, broken_limit(*best, rccl_limits).empty()};
}

}  // namespace
}  // namespace msccl

MscclFile schedule_as_msccl(const StoredSchedule& stored, const NextStop& next_stop) try {
  return msccl::exported(stored, next_stop);
} catch (const InputError& refusal) {
  throw InputError{fmt::format("MSCCL can't express {}: {}", stored.name, refusal.what())};
}

}  // namespace collsim
