// Seeded randomness that gives the same numbers with every compiler, which <random>'s distributions do not.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace collsim {

using Seed = std::uint64_t;

/// Mixes `value` into `state`, with the SplitMix64 finaliser (Steele, Lea and Flood, 2014).
constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t value) {
  std::uint64_t bits = state + (value + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

class Random {
 public:
  explicit Random(Seed seed) : seed_{mix(seed, 0)} {}

  /// A whole number from `low` to `high`, both included.
  int between(int low, int high) { return low + static_cast<int>(next() % (std::uint64_t{1} + (high - low))); }
  /// A real number from 0 up to, but not including, 1.
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <typename Item>
  void shuffle(std::vector<Item>& items) {
    for (int last = static_cast<int>(items.size()) - 1; last > 0; --last)
      std::swap(items[last], items[between(0, last)]);
  }

 private:
  std::uint64_t next() { return mix(seed_, drawn_++); }

  Seed seed_;
  std::uint64_t drawn_ = 0;
};

}  // namespace collsim
