// The members' buffers, holding symbols in place of numbers.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/dynamic_bitset.hpp>

#include "sim/schedule/verifier/flaw.h"
#include "sim/schedule/verifier/goal.h"

namespace collsim {

/// The sum of one input slot over a set of members. Sums of different slots are never right, so they can't be held.
struct Sum {
  static constexpr std::int32_t empty = -1;

  std::int32_t slot = empty;
  std::int32_t members = 0;  ///< One member, or from their count on, a set that the buffers keep.
};

/// The words that a flaw is told in. A file has its own.
class Terms {
 public:
  virtual ~Terms() = default;

  virtual std::string member(int member) const;
  virtual std::string place(const Address& address) const;
  /// Whichever member's it is.
  virtual std::string input(std::int64_t slot) const;
};

inline const Terms plain_terms;

/// A method throws the Flaw that it finds, and leaves it to the caller to say when.
class Buffers {
 public:
  enum class Output : std::uint8_t { starts_as_input, starts_empty };

  /// The terms must outlive the buffers.
  explicit Buffers(const Goal& goal, const Terms& terms = plain_terms, Output output = Output::starts_as_input)
      : goal_{goal}, terms_{terms}, output_{output}, values_(goal.members()) {}

  Sum read(const Address& address);
  void write(const Address& address, Sum value, Action action);
  /// Refuses a slot that does not exist, or that is part of the input.
  void check_writable(const Address& address);
  /// What the slot holds, added to `arriving`.
  Sum plus(const Address& address, Sum arriving);

  /// The outputs that are not what the goal asks for.
  std::vector<Address> wrong_outputs();
  Flaw flaw_in_output(const Address& address);

  /// `cause` follows the name of the slot.
  Flaw flaw_at(Flaw::Kind kind, const Address& address, std::string_view cause) const;

 private:
  Sum& at(const Address& address);
  boost::dynamic_bitset<> members_of(Sum value) const;
  bool is_as_expected(Sum value, const Expected& expected) const;

  Goal goal_;
  const Terms& terms_;
  Output output_;
  std::vector<std::array<std::vector<Sum>, 3>> values_;  // By member, buffer and slot; filled when first used.
  std::vector<boost::dynamic_bitset<>> sets_;
};

}  // namespace collsim
