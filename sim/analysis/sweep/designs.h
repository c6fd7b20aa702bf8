// The designs of a sweep: every combination of the values that are varied.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"
#include "sim/topology/load.h"

namespace collsim {

inline constexpr std::size_t most_designs = 100'000;

struct Variation {
  std::string key;
  std::vector<std::string> values;  ///< At least one.
};

/// "nodes=4,8,16". A comma between square brackets belongs to its value.
Variation parse_variation(std::string_view text, const Location& where);

/// A value for each variation, in their order.
using Design = std::vector<Setting>;

/// The last variation changes fastest. With none, there is one design.
class Designs {
 public:
  /// Refuses a key that comes twice, and more than `most_designs`.
  explicit Designs(std::vector<Variation> variations);

  std::size_t size() const { return size_; }
  Design operator[](std::size_t index) const;
  const std::vector<Variation>& variations() const { return variations_; }

 private:
  std::vector<Variation> variations_;
  std::size_t size_ = 1;
};

}  // namespace collsim
