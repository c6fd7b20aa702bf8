// A value for each tree in the switches: for each part, send and root.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/schedule/schedule.h"

namespace collsim {

/// A send takes memory only once it is asked about. The parts must outlive this.
template <typename Value>
class PerRoot {
 public:
  explicit PerRoot(std::span<const Part> parts) : parts_{parts}, values_(parts.size()) {}

  Value& at(std::int32_t part, std::int32_t send, int root) {
    const Program& program = *parts_[part].program;
    values_[part].resize(program.sends.size());
    values_[part][send].resize(program.members);
    return values_[part][send][root];
  }

 private:
  std::span<const Part> parts_;
  std::vector<std::vector<std::vector<Value>>> values_;
};

}  // namespace collsim
