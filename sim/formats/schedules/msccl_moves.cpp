#include "sim/formats/schedules/msccl_moves.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "sim/schedule/address.h"

namespace collsim::msccl {
namespace {

constexpr double no_loss = 1e-9;
/// More chunks would lose less, but need more steps and larger calls.
constexpr double small_loss = 0.01;
constexpr double most_loss = 0.03;

/// A move whose runs are single slots. A part's slots have a `place` in each block, which sets their width in chunks.
struct SlotMove {
  Move move;
  std::vector<int> places;  ///< Of the data in each run.
};

/// Lists one part's moves. The verifier's output starts as a copy of its input, and here they are one buffer, or else
/// the output starts empty; so it adds the copies that make up for that.
class PartWalk {
 public:
  PartWalk(const ListedPart& part, int index, int places, bool in_place, std::vector<SlotMove>& moves)
      : part_{part},
        listing_{*part.listing},
        index_{index},
        places_{places},
        in_place_{in_place},
        held_{listing_.members},
        moves_{moves} {}

  void run() {
    listing_.for_each_step([this](std::span<const std::int32_t> step) {
      std::vector<std::pair<Address, int>> landing;
      for (const std::int32_t index : step) add(listing_.transfers[index], landing);
      for (const auto& [address, place] : landing) held_[address] = place;
    });
    for (int member = 0; member < listing_.members && !in_place_; ++member) {
      for (int slot = member * places_; slot < (member + 1) * places_; ++slot) {
        if (!held_[{member, Buffer::output, slot}]) copy_first(member, Buffer::input, Buffer::output, {slot, slot});
      }
    }
  }

 private:
  void add(const Transfer& transfer, std::vector<std::pair<Address, int>>& landing) {
    std::map<Buffer, SlotMove> by_source;
    listing_.for_each_slot(transfer, [&](std::int32_t source, std::int32_t target) {
      const int place = held_[{transfer.from, transfer.source, source}].value_or(source % places_);
      if (transfer.target != Buffer::scratch && target % places_ != place)
        throw InputError{"it keeps data in another slot's place, and slots must differ in size to be whole chunks"};
      landing.emplace_back(Address{transfer.to, transfer.target, target}, place);
      const auto [buffer, slot] = source_of(transfer, source);
      by_source[buffer].move.runs.push_back({slot, target});
      by_source[buffer].places.push_back(place);
    });
    for (auto& [buffer, some] : by_source) {
      moves_.push_back(
          {{transfer.step, index_, transfer.lane, part_.positions[transfer.from], part_.positions[transfer.to],
            transfer.action, buffer, transfer.target, std::move(some.move.runs)},
           std::move(some.places)});
    }
  }

  std::pair<Buffer, int> source_of(const Transfer& transfer, int slot) {
    std::optional<int>& held = held_[{transfer.from, transfer.source, slot}];
    if (!in_place_ && transfer.source == Buffer::output && !held) return {Buffer::input, slot};
    if (!in_place_ || transfer.source != Buffer::input) return {transfer.source, slot};
    const int spare = -1 - slot;  // No listing has such a scratch slot.
    if (!held) copy_first(transfer.from, Buffer::output, Buffer::scratch, {slot, spare});
    held = slot % places_;
    return {Buffer::scratch, spare};
  }

  void copy_first(int member, Buffer source, Buffer target, const SlotRun& run) {
    const int rank = part_.positions[member];
    moves_.push_back({{none, index_, none, rank, rank, Action::copy, source, target, {run}}, {run.source % places_}});
  }

  const ListedPart& part_;
  const Listing& listing_;
  int index_;
  int places_;
  bool in_place_;
  PerSlot<std::optional<int>> held_;  // The place of a slot's data, once it has been written or, if input, saved.
  std::vector<SlotMove>& moves_;
};

/// Cuts a block into whole chunks for each place of each part in turn.
class Rounding {
 public:
  Rounding(const std::vector<ListedPart>& parts, int blocks, const std::vector<SlotMove>& moves) {
    for (const ListedPart& part : parts) {
      first_places_.push_back(static_cast<int>(exact_.size()) - 1);
      const int places = part.listing->slots / blocks;
      const double start = exact_.back();
      for (int place = 1; place <= places; ++place) exact_.push_back(start + part.share * place / places);
    }
    for (const auto& [move, places] : moves) {
      if (move.from == move.to) continue;
      for (const int place : places) ++traffic_[{move.from, move.to}][first_places_[move.part] + place];
    }
    choose_chunks((most_offset + 1) / blocks);
  }

  int chunks() const { return chunks_; }
  double loss() const { return loss_with(chunks_); }
  int start(int part, int place) const { return edge(first_places_[part] + place, chunks_); }
  int width(int part, int place) const { return start(part, place + 1) - start(part, place); }

 private:
  int edge(int place, int chunks) const { return static_cast<int>(std::lround(exact_[place] * chunks)); }

  double loss_with(int chunks) const {
    double worst = 0;
    for (const auto& [pair, counts] : traffic_) {
      double exact = 0;
      double rounded = 0;
      for (const auto& [place, count] : counts) {
        exact += count * (exact_[place + 1] - exact_[place]) * chunks;
        rounded += count * static_cast<double>(edge(place + 1, chunks) - edge(place, chunks));
      }
      worst = std::max(worst, rounded / exact - 1);
    }
    return worst < no_loss ? 0 : worst;
  }

  /// With fewer, some slot would get no chunk, and its steps would be lost.
  int fewest_chunks(int most) const {
    double narrowest = 1;
    for (std::size_t place = 1; place < exact_.size(); ++place)
      narrowest = std::min(narrowest, exact_[place] - exact_[place - 1]);
    int chunks = 1;
    while (chunks * narrowest < 1 - no_loss && 2 * chunks <= most) chunks *= 2;
    return chunks;
  }

  void choose_chunks(int most) {
    for (const double allowed : {no_loss, small_loss, most_loss}) {
      for (chunks_ = fewest_chunks(most); chunks_ <= most; chunks_ *= 2) {
        if (loss() <= allowed) return;
      }
    }
    throw InputError{fmt::format("its shares can't be rounded to whole chunks within {}%, as offsets end at {}",
                                 100 * most_loss, most_offset)};
  }

  std::vector<double> exact_{0};                               // Where each place starts, as a share of the block.
  std::vector<int> first_places_;                              // For each part.
  std::map<std::pair<int, int>, std::map<int, int>> traffic_;  // How often each pair of ranks moves each place.
  int chunks_ = 1;
};

}  // namespace

Moves moves_of(const std::vector<ListedPart>& parts, Collective collective) {
  const int ranks = parts.front().listing->members;
  const int blocks = has_blocks(collective) ? ranks : 1;
  Moves all{.in_place = collective != Collective::all_to_all, .scratch_chunks = std::vector<int>(ranks)};
  std::vector<SlotMove> slot_moves;
  for (int part = 0; part < std::ssize(parts); ++part)
    PartWalk{parts[part], part, parts[part].listing->slots / blocks, all.in_place, slot_moves}.run();
  const Rounding rounding{parts, blocks, slot_moves};
  all.chunks = rounding.chunks() * blocks;
  all.rounding_loss = rounding.loss();

  std::map<std::tuple<int, int, int, int>, int> scratch_offsets;
  const auto offset_of = [&](int part, int rank, Buffer buffer, int slot, int place) {
    if (buffer != Buffer::scratch) {
      const int block = blocks == 1 ? 0 : parts[part].positions[slot / (parts[part].listing->slots / blocks)];
      return block * rounding.chunks() + rounding.start(part, place);
    }
    const auto [entry, is_new] = scratch_offsets.try_emplace({part, rank, slot, place}, all.scratch_chunks[rank]);
    if (is_new) all.scratch_chunks[rank] += rounding.width(part, place);
    return entry->second;
  };
  // In place, the runtime knows the whole buffer as the output of an all-gather, and as the input of the others.
  const Buffer whole = all.in_place && collective != Collective::all_gather ? Buffer::input : Buffer::output;
  for (auto& [move, places] : slot_moves) {
    std::vector<SlotRun> runs;
    for (std::size_t item = 0; item < places.size(); ++item) {
      const int width = rounding.width(move.part, places[item]);
      if (width == 0) continue;
      extend(runs, {offset_of(move.part, move.from, move.source, move.runs[item].source, places[item]),
                    offset_of(move.part, move.to, move.target, move.runs[item].target, places[item]), width});
    }
    move.runs = std::move(runs);
    if (move.source == Buffer::output) move.source = whole;
    if (move.target == Buffer::output) move.target = whole;
    all.moves.push_back(std::move(move));
  }
  std::ranges::stable_sort(all.moves, {}, &Move::step);
  return all;
}

}  // namespace collsim::msccl
