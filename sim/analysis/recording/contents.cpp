// The values come from the schedule, read step by step as the verifier reads it. The engine gives only their times.
#include "sim/analysis/recording/contents.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include "sim/schedule/address.h"
#include "sim/schedule/unroll.h"
#include "sim/schedule/verifier/goal.h"
#include "sim/schedule/verifier/verifier.h"

namespace collsim {
namespace {

/// Further channels and chunks are added only up to this, as a reader could not take in more.
constexpr std::size_t most_cells = 128;

using Value = Contents::Value;
/// A transfer of one chunk of one part: its send, round, sender, receiver and branch.
using Key = std::array<std::int32_t, 5>;

/// A listing needs every send to name its slots, all of one size.
std::shared_ptr<const Listing> slots_moved_by(Program program) {
  for (Program::Send& send : program.sends) {
    Payload payload = send.payload ? *send.payload : Payload{.count = 0};
    payload.size.reset();
    send.payload = std::make_shared<const Payload>(payload);
  }
  return listing_of(program);
}

/// What a member sends in a lane, in order. The branches of a flow in the switches share a key.
std::vector<Key> keys_of(const Program& program, IndexRange steps, int member) {
  std::vector<Key> keys;
  for (Cursor cursor{steps.first}; cursor.step != steps.end; cursor.advance(program)) {
    const IndexRange sends = program.steps[cursor.step].sends;
    for (std::int32_t index = sends.first; index < sends.end; ++index) {
      const Program::Send& send = program.sends[index];
      for_each_peer(send.to, member, cursor.round, [&](const Bindings& bindings) {
        const auto peer = static_cast<std::int32_t>(bindings.peer);
        const std::int32_t root = send.is_switch_sum() ? peer : member;
        keys.push_back(send.in_switches
                           ? Key{index, cursor.round, root, root, 0}
                           : Key{index, cursor.round, member, peer, static_cast<std::int32_t>(bindings.branch)});
      });
    }
  }
  return keys;
}

/// For each transfer of the listing. A member's lanes come in the same order there as in the program.
std::vector<Key> keys_of(const Program& program, const Listing& listing) {
  std::vector<std::vector<std::int32_t>> lanes(listing.members);
  for (const Transfer& transfer : listing.transfers) {
    if (std::ranges::count(lanes[transfer.from], transfer.lane) == 0) lanes[transfer.from].push_back(transfer.lane);
  }
  std::map<std::pair<int, std::int32_t>, std::vector<std::int32_t>> by_lane;
  for (const std::int32_t index : listing.in_step_order())
    by_lane[{listing.transfers[index].from, listing.transfers[index].lane}].push_back(index);

  std::vector<Key> keys(listing.transfers.size());
  std::vector<std::size_t> lanes_seen(listing.members);
  for (const Program::Lane& lane : program.lanes) {
    for (int member = lane.members.first; member < lane.members.end; ++member) {
      const std::vector<Key> own = keys_of(program, lane.steps, member);
      if (own.empty()) continue;
      const std::vector<std::int32_t>& indexes = by_lane.at({member, lanes[member].at(lanes_seen[member]++)});
      for (std::size_t place = 0; place < own.size(); ++place) keys[indexes.at(place)] = own[place];
    }
  }
  return keys;
}

/// Follows one chunk of one part, and adds its columns to the table.
class Piece {
 public:
  Piece(const Recording& recording, int part, int chunk, Contents& contents)
      : recording_{recording},
        program_{*recording.schedule.parts[part].program},
        goal_{*recording.collective, program_.members, program_.slots},
        label_{part, chunk},
        contents_{contents},
        cells_{program_.members} {
    for (const Rank rank : recording.schedule.parts[part].channel.ranks)
      rows_.push_back(static_cast<int>(std::ranges::find(contents.ranks, rank) - contents.ranks.begin()));
    for (const Recording::Transfer& transfer : recording.transfers) {
      const auto [its_part, send, sender, receiver, branch] = transfer.journey;
      if (its_part != part) continue;
      const std::int32_t rounds = program_.steps[program_.sends[send].step].rounds;
      if (transfer.turn / rounds == chunk) timed_[{send, transfer.turn % rounds, sender, receiver, branch}] = &transfer;
    }
  }

  void add_to_table(int most_columns) {
    const std::shared_ptr<const Listing> listing = slots_moved_by(program_);
    add_columns(*listing, most_columns);
    fill_inputs();
    const std::vector<Key> keys = keys_of(program_, *listing);
    listing->for_each_step([&](std::span<const std::int32_t> step) {
      std::vector<Arrival> arrivals;
      for (const std::int32_t index : step) read(*listing, listing->transfers[index], keys[index], arrivals);
      std::ranges::stable_sort(arrivals, {}, &Arrival::time);
      for (const Arrival& arrival : arrivals) write(arrival);
    });
  }

 private:
  struct Cell {
    Value value;
    Duration written;
    Duration last_used;
  };

  struct Arrival {
    Duration time;
    Address address;
    Value value;
    Action action = Action::copy;
  };

  void add_columns(const Listing& listing, int most) {
    int scratch = 0;
    for (const Transfer& transfer : listing.transfers) {
      if (transfer.target != Buffer::scratch) continue;
      listing.for_each_slot(transfer, [&](int /*source*/, int target) { scratch = std::max(scratch, target + 1); });
    }
    const int outputs = std::min(listing.slots, most);
    for (int place = 0; place < std::min(outputs + scratch, most); ++place) {
      const bool is_scratch = place >= outputs;
      const int slot = is_scratch ? place - outputs : static_cast<int>(std::int64_t{place} * listing.slots / outputs);
      columns_[{is_scratch ? Buffer::scratch : Buffer::output, slot}] = static_cast<int>(contents_.columns.size());
      contents_.columns.push_back({label_.channel, label_.chunk, is_scratch, slot});
    }
  }

  Value sum_of(std::int64_t slot, IndexRange members) const {
    Value value{static_cast<std::int32_t>(slot)};
    for (int member = members.first; member < members.end; ++member) value.rows |= 1U << rows_[member];
    return value;
  }

  void note(std::vector<Contents::Write>& list, Duration time, const Address& address, Value value) const {
    const auto column = columns_.find({address.buffer, address.slot});
    if (column != columns_.end() && time < Duration::infinite())
      list.push_back({time, rows_[address.member], column->second, value});
  }

  void fill_inputs() {
    for (int member = 0; member < program_.members; ++member) {
      for (std::int64_t slot = 0; slot < program_.slots; ++slot) {
        const Address output{member, Buffer::output, slot};
        if (const std::optional<Expected> expected = goal_.output(member, slot))
          note(contents_.goal, {}, output, sum_of(expected->slot, expected->members));
        if (!goal_.has_input(member, slot)) continue;
        const Value own = sum_of(slot, {member, member + 1});
        cells_[{member, Buffer::input, slot}].value = own;
        write({{}, output, own});
      }
    }
  }

  /// A transfer that the engine never launched is free, unless the recording stopped before it.
  void read(const Listing& listing, const Transfer& transfer, const Key& key, std::vector<Arrival>& arrivals) {
    if (transfer.is_own_branch()) return;
    const auto timed = timed_.find(key);
    const bool is_free = timed == timed_.end() && (recording_.is_whole || transfer.from == transfer.to);
    listing.for_each_slot(transfer, [&](std::int32_t source, std::int32_t target) {
      Cell& cell = cells_[{transfer.from, transfer.source, source}];
      const Duration untimed = is_free ? cell.written : Duration::infinite();
      const auto [start, end] =
          timed != timed_.end() ? std::pair{timed->second->start, timed->second->end} : std::pair{untimed, untimed};
      cell.last_used = std::max(cell.last_used, start);
      arrivals.push_back({end, {transfer.to, transfer.target, target}, cell.value, transfer.action});
    });
  }

  /// Data that comes early waits in its connection, until the slot's old contents have been sent.
  void write(const Arrival& arrival) {
    Cell& cell = cells_[arrival.address];
    cell.value = {arrival.value.slot, arrival.value.rows | (arrival.action == Action::reduce ? cell.value.rows : 0U)};
    cell.written = cell.last_used = std::max(arrival.time, cell.last_used);
    note(contents_.writes, cell.written, arrival.address, cell.value);
  }

  const Recording& recording_;
  const Program& program_;
  Goal goal_;
  Contents::Column label_;
  Contents& contents_;
  PerSlot<Cell> cells_;
  std::vector<int> rows_;  // For each member.
  std::map<Key, const Recording::Transfer*> timed_;
  std::map<std::pair<Buffer, std::int64_t>, int> columns_;
};

bool can_be_followed(const Program& program, Collective collective) {
  // Building a listing turns its transfers in the switches into other sends.
  if (program.listing && std::ranges::any_of(program.sends, &Program::Send::in_switches)) return false;
  return !verify(program, collective).has_value();
}

/// Each part and chunk of the group, earliest chunks first.
std::vector<std::pair<int, int>> pieces_of(const std::vector<Part>& parts, const std::vector<Rank>& group) {
  std::vector<std::pair<int, int>> pieces;
  for (int part = 0; part < std::ssize(parts); ++part) {
    if (!std::ranges::is_permutation(parts[part].channel.ranks, group)) continue;
    for (int chunk = 0; chunk < parts[part].chunks; ++chunk) pieces.emplace_back(part, chunk);
  }
  std::ranges::stable_sort(pieces, {}, &std::pair<int, int>::second);
  return pieces;
}

}  // namespace

std::optional<Contents> contents_of(const Recording& recording, int most_columns) {
  const std::vector<Part>& parts = recording.schedule.parts;
  if (!recording.collective || parts.empty() || parts.front().program->members > most_ranks_with_contents)
    return std::nullopt;
  Contents contents{.ranks = parts.front().channel.ranks};
  std::ranges::sort(contents.ranks);
  const std::vector<std::pair<int, int>> pieces = pieces_of(parts, contents.ranks);
  for (const auto& [part, chunk] : pieces) contents.slots_in_all += parts[part].program->slots;

  // The first piece shows how many there is room for. The others are spread evenly, up to the last.
  std::size_t shown = 1;
  for (std::size_t place = 0; place < shown; ++place) {
    const auto [part, chunk] = pieces[place == 0 ? 0 : place * (pieces.size() - 1) / (shown - 1)];
    if (!can_be_followed(*parts[part].program, *recording.collective)) return std::nullopt;
    Piece{recording, part, chunk, contents}.add_to_table(most_columns - static_cast<int>(contents.columns.size()));
    const std::size_t room = std::min<std::size_t>(most_columns, most_cells / contents.ranks.size());
    if (place == 0) shown = std::min(pieces.size(), room / contents.columns.size());
  }
  std::ranges::stable_sort(contents.writes, {}, &Contents::Write::time);
  return contents;
}

}  // namespace collsim
