// What each collective starts from, and what it must end with.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/schedule/collective.h"
#include "sim/schedule/program.h"

namespace collsim {

/// The sum of one input slot over some members.
struct Expected {
  std::int64_t slot = 0;
  IndexRange members;
};

/// A buffer is one block of slots for each member, where the collective has blocks.
class Goal {
 public:
  Goal(Collective collective, int members, std::int64_t slots, int root = 0)
      : collective_{collective}, members_{members}, slots_{slots}, root_{root} {}

  int members() const { return members_; }
  std::int64_t slots() const { return slots_; }

  /// Whether the slots divide into blocks, if they must.
  bool is_well_formed() const;
  /// A barrier only asks who has been heard from, so hearing twice is no flaw.
  bool allows_repeats() const { return collective_ == Collective::barrier; }
  bool has_input(int member, std::int64_t slot) const;
  /// None if the collective leaves that output slot unspecified.
  std::optional<Expected> output(int member, std::int64_t slot) const;

 private:
  std::int64_t block_size() const { return slots_ / members_; }
  int owner(std::int64_t slot) const { return static_cast<int>(slot / block_size()); }

  Collective collective_;
  int members_;
  std::int64_t slots_;
  int root_;
};

}  // namespace collsim
