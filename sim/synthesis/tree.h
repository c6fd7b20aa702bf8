// Spanning trees, along which pieces of the buffer spread from a root or are summed towards it.
#pragma once

#include <vector>

#include "sim/synthesis/hops.h"

namespace collsim::synthesis {

struct Tree {
  int root = 0;
  std::vector<HopId> branch_to;  ///< For each member; none for the root.
  /// For each member, the steps after which it has the piece. That is more than its parent's, and 0 for the root.
  std::vector<int> depth;
};

/// A run of slots, and the tree that it takes.
struct Piece {
  Tree tree;
  int slots = 1;
};

/// Where the collective has blocks, each block has `slots` slots, whose trees are rooted at its owner. Otherwise the
/// whole buffer has so many.
struct Forest {
  std::vector<Piece> pieces;
  int slots = 1;
};

inline int block_count(Collective collective, int members) { return has_blocks(collective) ? members : 1; }
inline int block_of(Collective collective, const Tree& tree) { return has_blocks(collective) ? tree.root : 0; }

int height_of(const Forest& forest);

/// Every member passes the piece on as soon as it has it.
Tree tree_of(const Hops& branches, int root, std::vector<HopId> branch_to);

/// The same branches, with those between the old root and the new turned round.
Tree rerooted(const Hops& branches, Tree tree, int root);

/// For each member, how many are in its subtree, itself included.
std::vector<int> subtree_sizes(const Hops& branches, const Tree& tree);

/// What the tree asks of each resource that it uses, if it carries its whole block of a buffer of one byte.
std::vector<Load> loads_of(const Hops& branches, Collective collective, const Tree& tree);

}  // namespace collsim::synthesis
