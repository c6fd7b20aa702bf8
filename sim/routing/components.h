// Which things are joined to which.
#pragma once

#include <memory>
#include <span>

#include "sim/routing/lists.h"

namespace collsim {

/// Disjoint sets of the numbers from 0 to `count` - 1.
class Components {
 public:
  explicit Components(std::size_t count);
  ~Components();

  void join(int a, int b);
  /// The same number for all the members of a set, until the next join.
  int leader(int member);
  /// `members`, split by set. The sets come in the order of their first members, and keep the order given.
  Lists<int> split(std::span<const int> members);

 private:
  struct Sets;
  std::unique_ptr<Sets> sets_;
  std::size_t count_;
};

}  // namespace collsim
