// Many short lists in one block of memory.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace collsim {

/// A list of items for each key from 0 up: compressed sparse rows.
template <typename Item>
class Lists {
 public:
  Lists() = default;

  /// Calls `produce(add)` twice, first to count; it must make the same calls of `add(key, item)` both times. Each list
  /// keeps the order of those calls.
  template <typename Produce>
  Lists(std::size_t keys, const Produce& produce) : starts_(keys + 2) {
    produce([&](int key, const Item& /*entry*/) { ++starts_[key + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    produce([&](int key, const Item& entry) { items_[starts_[key + 1]++] = entry; });
    starts_.pop_back();
  }

  /// Adds the list of the next key.
  void push_back(std::span<const Item> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(static_cast<std::int32_t>(items_.size()));
  }

  int size() const { return static_cast<int>(starts_.size()) - 1; }
  std::span<const Item> operator[](int key) const {
    return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
  }
  /// Every list, one after another.
  const std::vector<Item>& items() const { return items_; }

 private:
  std::vector<std::int32_t> starts_{0};
  std::vector<Item> items_;
};

}  // namespace collsim
