// Two binary trees, each on half the data. The leaves of one are the inner members of the other, so that every member
// sends as much as it receives (Sanders, Speck and Träff, 2009).
#pragma once

#include <algorithm>
#include <vector>

#include "sim/algorithms/job.h"

namespace collsim {

Plan double_binary_tree_all_reduce(const Job& job);
Plan double_binary_tree_broadcast(const Job& job);
Plan double_binary_tree_reduce(const Job& job);

/// A binary tree over this order has its leaves where the first had its inner members: mirrored, or shifted by one.
template <typename Member>
std::vector<Member> complementary_order(std::vector<Member> members) {
  if (members.size() % 2 == 0) {
    std::ranges::reverse(members);
  } else {
    std::rotate(members.begin(), members.begin() + 1, members.end());
  }
  return members;
}

}  // namespace collsim
