#include "sim/synthesis/timetable.h"

namespace collsim::synthesis {
namespace {

/// The slots of `piece`, from `first` on.
struct Run {
  const Piece& piece;
  int first = 0;
};

void add_sums(const Hops& hops, const Run& run, int height, Timetable& timetable) {
  const Tree& tree = run.piece.tree;
  for (int member = 0; member < hops.members(); ++member) {
    if (member == tree.root) continue;
    timetable.moves.push_back({{.action = Action::reduce},
                               hops.reverse(tree.branch_to[member]),
                               height - tree.depth[member],
                               run.first,
                               run.first,
                               run.piece.slots});
  }
}

void add_copies(const Run& run, int first_step, Timetable& timetable) {
  const Tree& tree = run.piece.tree;
  for (int member = 0; member < std::ssize(tree.depth); ++member) {
    if (member == tree.root) continue;
    timetable.moves.push_back(
        {{}, tree.branch_to[member], first_step + tree.depth[member] - 1, run.first, run.first, run.piece.slots});
  }
}

/// Relays keep the slots in scratch; `scratch_used` says how much of each member's is taken.
void add_deliveries(const Hops& hops, const Run& run, int slots_a_block, std::vector<int>& scratch_used,
                    Timetable& timetable) {
  const Tree& tree = run.piece.tree;
  for (int receiver = 0; receiver < hops.members(); ++receiver) {
    Move move{.target = run.first, .slots = run.piece.slots};
    for (int at = receiver; at != tree.root; at = hops[move.hop].from) {
      move.hop = tree.branch_to[at];
      move.step = tree.depth[at] - 1;
      const int sender = hops[move.hop].from;
      move.handling.source = sender == tree.root ? Buffer::input : Buffer::scratch;
      move.source = sender == tree.root ? receiver * slots_a_block + run.first % slots_a_block : scratch_used[sender];
      if (sender != tree.root) scratch_used[sender] += move.slots;
      timetable.moves.push_back(move);
      move.handling.target = Buffer::scratch;
      move.target = move.source;
    }
  }
}

}  // namespace

Timetable timetable_of(const Hops& hops, Collective collective, const Forest& forest) {
  const int blocks = block_count(collective, hops.members());
  const int height = height_of(forest);
  const int first_copy = has_sums(collective) ? height : 0;
  Timetable timetable{.slots = blocks * forest.slots, .steps = first_copy + (copies_outwards(collective) ? height : 0)};
  std::vector<int> slots_used(blocks);
  std::vector<int> scratch_used(hops.members());
  for (const Piece& piece : forest.pieces) {
    const int block = block_of(collective, piece.tree);
    const Run run{piece, block * forest.slots + slots_used[block]};
    slots_used[block] += piece.slots;
    if (has_sums(collective)) add_sums(hops, run, height, timetable);
    if (collective == Collective::all_to_all) {
      add_deliveries(hops, run, forest.slots, scratch_used, timetable);
    } else if (copies_outwards(collective)) {
      add_copies(run, first_copy, timetable);
    }
  }
  return timetable;
}

Timetable flood(const Hops& hops, const Forest& forest) {
  Timetable timetable{.steps = height_of(forest)};
  for (const Piece& piece : forest.pieces) {
    const Tree& tree = piece.tree;
    const std::vector<int> sizes = subtree_sizes(hops, tree);
    for (int member = 0; member < hops.members(); ++member) {
      if (member == tree.root) continue;
      const HopId hop = tree.branch_to[member];
      const int step = tree.depth[member] - 1;
      const Buffer buffer = step == 0 ? Buffer::input : Buffer::scratch;
      const int slot = step == 0 ? 0 : tree.root;
      timetable.moves.push_back({{buffer, Buffer::output, Action::reduce}, hop, step, slot, 0});
      if (sizes[member] > 1) timetable.moves.push_back({{buffer, Buffer::scratch}, hop, step, slot, tree.root});
    }
  }
  return timetable;
}

}  // namespace collsim::synthesis
