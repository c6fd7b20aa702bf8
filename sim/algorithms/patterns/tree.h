// Data runs down a tree from member 0, or is summed up it. In chunks, this is a pipeline.
#pragma once

#include <vector>

#include "sim/schedule/pattern.h"

namespace collsim {

/// A tree whose root is member 0.
struct Tree {
  std::vector<int> parents;  ///< The root is its own parent.

  int size() const { return static_cast<int>(parents.size()); }
  /// The number of edges from the root to the deepest member.
  int depth() const;
};

/// NCCL's binary tree: the root has one child, and odd members are leaves. Neighbours in the tree are near in number.
Tree binary_tree(int p);

/// Each member is the parent of the next.
Tree chain(int p);

/// For one tree or several. A root is its own parent.
Pairing parents_to_children(const std::vector<int>& parents);

Pattern tree_broadcast(const Tree& tree);
Pattern tree_reduce(const Tree& tree);
/// Sums go up in one lane while results come down in another.
Pattern tree_all_reduce(const Tree& tree);

}  // namespace collsim
