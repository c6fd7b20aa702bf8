// Events in order of time. Those of one instant come out together, in an order that is the same in every run.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/core/units.h"
#include "sim/engine/heap.h"

namespace collsim {

/// In lockstep, thousands of events share an instant. They are chained to one entry of the heap, so that each costs a
/// few instructions and no sifting.
template <typename Event>
class EventQueue {
 public:
  void reserve(std::size_t events) { nodes_.reserve(events); }
  bool empty() const { return heap_.empty(); }
  /// Times that differ by rounding alone count as one instant, which keeps lockstep from crumbling.
  bool has_event_by(Duration time) const { return !heap_.empty() && heap_.least().time <= time * (1 + rounding); }

  void push(Duration time, Event event) {
    const std::uint32_t node = new_node(event);
    Chain& recent = recent_[slot_for(time)];
    if (recent.node != none && recent.time == time) {
      nodes_[recent.node].next = node;
    } else {
      heap_.push({time, node});
    }
    recent = {time, node};
  }

  /// Calls `take(time, event)`, which may push, for each event of the next instant. An instant lasts until a gap that
  /// is more than rounding, so that it never parts two events which should coincide.
  template <typename Take>
  void pop_instant(const Take& take) {
    for (Duration instant = heap_.least().time; has_event_by(instant);) {
      const Chain chain = heap_.pop();
      instant = chain.time;
      if (Chain& recent = recent_[slot_for(instant)]; recent.time == instant) recent.node = none;
      for (std::uint32_t node = chain.node; node != none;) {
        const Event event = nodes_[node].event;
        node = std::exchange(nodes_[node].next, std::exchange(free_, node));
        take(instant, event);
      }
    }
  }

 private:
  static constexpr double rounding = 1e-12;
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr int recent_bits = 8;

  struct Node {
    Event event;
    std::uint32_t next = none;
  };

  struct Chain {
    Duration time;
    std::uint32_t node = none;  ///< In the heap the first node; among the recent ones, the last.

    friend bool operator>(const Chain& a, const Chain& b) { return a.time > b.time; }
  };

  static std::size_t slot_for(Duration time) {
    return std::bit_cast<std::uint64_t>(time.value()) * 0x9e3779b97f4a7c15 >> (64 - recent_bits);
  }

  std::uint32_t new_node(Event event) {
    if (free_ == none) {
      nodes_.push_back({event});
      return nodes_.size() - 1;
    }
    const std::uint32_t node = std::exchange(free_, nodes_[free_].next);
    nodes_[node] = {event};
    return node;
  }

  Heap<Chain> heap_;
  std::array<Chain, 1 << recent_bits> recent_{};
  std::vector<Node> nodes_;
  std::uint32_t free_ = none;
};

}  // namespace collsim
