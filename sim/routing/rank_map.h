// A value for each rank of a group, at a cost that follows the group and not the network.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "sim/core/ids.h"

namespace collsim {

/// A table, or a hash map if so few ranks are used that clearing the table would be most of the work.
template <typename Value>
class RankMap {
 public:
  RankMap(std::size_t rank_count, std::size_t ranks_used, Value unset)
      : unset_{unset}, table_(rank_count <= sparsest_table * ranks_used ? rank_count : 0, unset) {}

  const Value& operator[](Rank rank) const {
    if (!table_.empty()) return table_[rank];
    const auto found = few_.find(rank);
    return found == few_.end() ? unset_ : found->second;
  }

  void set(Rank rank, Value value) { (table_.empty() ? few_[rank] : table_[rank]) = value; }

 private:
  static constexpr std::size_t sparsest_table = 64;

  Value unset_;
  std::vector<Value> table_;
  std::unordered_map<Rank, Value> few_;
};

}  // namespace collsim
