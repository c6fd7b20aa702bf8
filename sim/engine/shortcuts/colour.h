// Sorts things into classes by a hash of all that is known about them.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace collsim {

/// Things of one colour can't be told apart so far.
using Colour = std::uint64_t;

/// Sums of the same numbers in another order differ in their last bits, so those are rounded off.
inline Colour colour_of(double number) { return (std::bit_cast<std::uint64_t>(number) + 0x80) >> 8; }

/// Numbers colours from 0 as they first appear. They must be well mixed, as they index an open table as they are.
class Numbering {
 public:
  std::int32_t number_of(Colour colour) {
    if (2 * known_.size() >= table_.size()) grow();
    std::int32_t& number = place_of(colour);
    if (number == empty) {
      number = static_cast<std::int32_t>(known_.size());
      known_.push_back(colour);
    }
    return number;
  }

 private:
  static constexpr std::int32_t empty = -1;

  std::int32_t& place_of(Colour colour) {
    for (std::size_t place = colour;; ++place) {
      std::int32_t& number = table_[place & (table_.size() - 1)];
      if (number == empty || known_[number] == colour) return number;
    }
  }

  void grow() {
    table_.assign(4 * table_.size(), empty);
    for (std::int32_t number = 0; number < std::ssize(known_); ++number) place_of(known_[number]) = number;
  }

  std::vector<Colour> known_;
  std::vector<std::int32_t> table_ = std::vector<std::int32_t>(64, empty);  // It starts small, to stay in the cache.
};

/// Classes are numbered in the order of their first items.
struct Classes {
  std::vector<std::int32_t> of;     ///< For each item.
  std::vector<std::int32_t> sizes;  ///< For each class.
};

inline Classes classes_of(const std::vector<Colour>& colours) {
  Classes classes;
  classes.of.reserve(colours.size());
  Numbering numbering;
  for (const Colour colour : colours) {
    const std::int32_t number = classes.of.emplace_back(numbering.number_of(colour));
    if (number == std::ssize(classes.sizes)) classes.sizes.push_back(0);
    ++classes.sizes[number];
  }
  return classes;
}

}  // namespace collsim
