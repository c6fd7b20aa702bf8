// A priority queue, least first.
#pragma once

#include <cstddef>
#include <vector>

namespace collsim {

/// Which child is the lesser is a coin toss, and the standard library branches on it. This adds it to the index, and
/// takes a tenth off a simulation whose events are out of step.
template <typename Item>
class Heap {
 public:
  bool empty() const { return items_.empty(); }
  const Item& least() const { return items_.front(); }

  void push(const Item& item) {
    items_.push_back(item);
    rise(items_.size() - 1, item);
  }

  Item pop() {
    const Item taken = items_.front();
    const Item last = items_.back();
    items_.pop_back();
    const std::size_t count = items_.size();
    if (count == 0) return taken;
    std::size_t hole = 0;
    for (std::size_t right = 2; right < count; right = 2 * hole + 2) {
      const std::size_t lesser = right - static_cast<std::size_t>(items_[right] > items_[right - 1]);
      items_[hole] = items_[lesser];
      hole = lesser;
    }
    if (2 * hole + 2 == count) {
      items_[hole] = items_.back();
      hole = count - 1;
    }
    rise(hole, last);
    return taken;
  }

 private:
  void rise(std::size_t hole, Item item) {
    for (; hole > 0 && items_[(hole - 1) / 2] > item; hole = (hole - 1) / 2) items_[hole] = items_[(hole - 1) / 2];
    items_[hole] = item;
  }

  std::vector<Item> items_;
};

}  // namespace collsim
