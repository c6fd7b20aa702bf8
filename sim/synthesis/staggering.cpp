#include "sim/synthesis/staggering.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "sim/schedule/count.h"

namespace collsim::synthesis {
namespace {

using symbols::branch;
using symbols::item;
using symbols::self;

/// Where flows are evened, a link gets about this many for each transfer, and at least so many in all.
constexpr int flows_a_transfer = 2;
constexpr int least_flows = 12;

/// Its slots are entries `first` to `first + slots` of the slot tables.
struct Transfer {
  HopId hop = no_hop;
  int first = 0;
  int slots = 0;
};

/// The transfers of one step. Those of each handling are in order of their senders.
using Transfers = std::map<Handling, std::vector<Transfer>>;

/// An entry for each slot of each move. In step t, it stands for slot `source + t * stride`.
struct SlotTables {
  Table source;
  Table target;
  Table stride;
};

/// A run becomes `chunks` runs of its own length, side by side.
SlotTables slot_tables(const std::vector<Move>& moves, int chunks) {
  std::vector<std::int64_t> sources;
  std::vector<std::int64_t> targets;
  std::vector<std::int64_t> strides;
  for (const Move& move : moves) {
    for (int slot = 0; slot < move.slots; ++slot) {
      const std::int64_t offset = slot - std::int64_t{move.step} * move.slots;
      sources.push_back(std::int64_t{move.source} * chunks + offset);
      targets.push_back(std::int64_t{move.target} * chunks + offset);
      strides.push_back(move.slots);
    }
  }
  return {Table{std::move(sources)}, Table{std::move(targets)}, Table{std::move(strides)}};
}

/// The moves are sorted, so those that share a transfer lie side by side.
std::vector<Transfers> transfers_by_step(const Timetable& timetable, int chunks) {
  std::vector<Transfers> steps(timetable.steps + chunks - 1);
  int first = 0;
  for (auto move = timetable.moves.begin(); move != timetable.moves.end();) {
    const Move like = *move;
    int slots = 0;
    for (; move != timetable.moves.end() && move->handling == like.handling && move->hop == like.hop &&
           move->step == like.step;
         ++move)
      slots += move->slots;
    for (int step = like.step; step < like.step + chunks; ++step) {
      std::vector<Transfer>& transfers = steps[step][like.handling];
      if (transfers.empty() || transfers.back().hop != like.hop) transfers.push_back({like.hop, first});
      transfers.back().slots += slots;
    }
    first += slots;
  }
  return steps;
}

void even_flows(const Hops& hops, Transfers& step) {
  struct Traffic {
    Duration busy;
    int slots = 0;
    int transfers = 0;
  };
  std::vector<Traffic> on(hops.resources());
  for (const auto& [handling, transfers] : step) {
    for (const Transfer& transfer : transfers) {
      for (const Load& load : hops[transfer.hop].loads) {
        Traffic& traffic = on[load.resource];
        traffic = {traffic.busy + load.per_byte * transfer.slots, traffic.slots + transfer.slots,
                   traffic.transfers + 1};
      }
    }
  }
  const auto busy_on = [&](const Load& load) { return on[load.resource].busy; };
  for (auto& [handling, transfers] : step) {
    for (const Transfer& whole : std::exchange(transfers, {})) {
      const Traffic& tightest = on[std::ranges::max(hops[whole.hop].loads, {}, busy_on).resource];
      const double share = static_cast<double>(whole.slots) / tightest.slots;
      const auto wanted = std::lround(share * std::max(flows_a_transfer * tightest.transfers, least_flows));
      const int flows = std::clamp(static_cast<int>(wanted), 1, whole.slots);
      for (int flow = 0; flow < flows; ++flow) {
        const int start = whole.slots * flow / flows;
        transfers.push_back({whole.hop, whole.first + start, whole.slots * (flow + 1) / flows - start});
      }
    }
  }
}

/// `ends` has a pair of members for each transfer, in order of the first. Gives the peers of the first, and where its
/// `branch`th transfer is in the list.
std::pair<Peers, Expr> peers_in(const std::vector<std::pair<int, int>>& ends, int members) {
  std::vector<int> counts(members);
  std::vector<int> peers;
  for (const auto& [member, other] : ends) {
    ++counts[member];
    peers.push_back(other);
  }
  std::vector<int> firsts(members);
  std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), 0);
  const Expr place = Table{firsts}[self] + branch;
  return {{Table{counts}[self], Table{peers}[place]}, place};
}

Program::Send send_of(const Hops& hops, const Handling& handling, const std::vector<Transfer>& transfers,
                      const SlotTables& tables, int step) {
  std::vector<std::pair<int, int>> outgoing;
  std::vector<std::pair<int, int>> incoming;
  std::vector<int> firsts;
  std::vector<int> sizes;
  for (const Transfer& transfer : transfers) {
    outgoing.emplace_back(hops[transfer.hop].from, hops[transfer.hop].to);
    incoming.emplace_back(hops[transfer.hop].to, hops[transfer.hop].from);
    firsts.push_back(transfer.first);
    sizes.push_back(transfer.slots);
  }
  std::ranges::sort(incoming);
  const auto [to, place] = peers_in(outgoing, hops.members());
  const Expr size = Table{sizes}[place];
  const Expr entry = Table{firsts}[place] + item;
  const Expr advance = tables.stride[entry] * step;
  const Payload payload{
      size, {handling.source, tables.source[entry] + advance}, {handling.target, tables.target[entry] + advance}};
  return {.to = to,
          .from = peers_in(incoming, hops.members()).first,
          .receivers = {0, hops.members()},
          .size = size,
          .action = handling.action,
          .step = step,
          .payload = std::make_shared<const Payload>(payload)};
}

}  // namespace

Program staggered(const Hops& hops, Timetable timetable, int chunks, bool evens_flows) {
  std::ranges::stable_sort(timetable.moves, {},
                           [](const Move& move) { return std::tie(move.handling, move.hop, move.step); });
  const SlotTables tables = slot_tables(timetable.moves, chunks);
  Program program{.members = hops.members(), .slots = std::int64_t{timetable.slots} * chunks};
  IndexRange sends;
  for (Transfers& transfers : transfers_by_step(timetable, chunks)) {
    const std::int32_t step = count(program.steps);
    // A member goes on when it has had all that the step before brings it.
    const std::int32_t first_wait = count(program.waits);
    for (std::int32_t send = sends.first; send < sends.end; ++send) program.waits.push_back({.send = send});
    if (evens_flows) even_flows(hops, transfers);
    for (const auto& [handling, alike] : transfers)
      program.sends.push_back(send_of(hops, handling, alike, tables, step));
    sends = {sends.end, count(program.sends)};
    program.steps.push_back({.waits = {first_wait, count(program.waits)}, .sends = sends, .repeat = {step, step + 1}});
  }
  program.lanes.push_back({.members = {0, program.members}, .steps = {0, count(program.steps)}});
  return program;
}

}  // namespace collsim::synthesis
