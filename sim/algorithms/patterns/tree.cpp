#include "sim/algorithms/patterns/tree.h"

#include <algorithm>
#include <numeric>

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

Pairing parents_to_children(const std::vector<int>& parents) {
  std::vector<int> children;
  for (int member = 0; member < std::ssize(parents); ++member) {
    if (parents[member] != member) children.push_back(member);
  }
  std::ranges::stable_sort(children, {}, [&](int child) { return parents[child]; });
  std::vector<int> starts(parents.size() + 1);
  for (const int child : children) ++starts[parents[child] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const Table start{starts};
  const Expr parent = Table{parents}[self];
  return {.to = {start[self + 1] - start[self], Table{children}[start[self] + branch]},
          .from = {1 - equal(parent, self), parent}};
}

int Tree::depth() const {
  std::vector<int> depths(parents.size());
  std::vector<int> unknown;
  for (int member = 1; member < size(); ++member) {
    for (int above = member; above != 0 && depths[above] == 0; above = parents[above]) unknown.push_back(above);
    for (; !unknown.empty(); unknown.pop_back()) depths[unknown.back()] = depths[parents[unknown.back()]] + 1;
  }
  return std::ranges::max(depths);
}

Tree binary_tree(int p) {
  Tree tree{std::vector<int>(p)};
  for (int member = 1; member < p; ++member) {
    const int lowest_bit = member & -member;
    const int usual = (member - lowest_bit) | (2 * lowest_bit);
    tree.parents[member] = usual < p ? usual : member - lowest_bit;
  }
  return tree;
}

Tree chain(int p) {
  Tree tree{std::vector<int>(p)};
  std::iota(tree.parents.begin() + 1, tree.parents.end(), 0);
  return tree;
}

Pattern tree_broadcast(const Tree& tree) {
  return Pattern{.members = tree.size()}.cascade({parents_to_children(tree.parents), slot(0)});
}

Pattern tree_reduce(const Tree& tree) { return reversed(tree_broadcast(tree), Action::reduce); }

Pattern tree_all_reduce(const Tree& tree) { return there_and_back(tree_broadcast(tree), pipelined); }

}  // namespace collsim
