#include "sim/schedule/verifier/buffers.h"

#include <fmt/core.h>

namespace collsim {
namespace {

using Kind = Flaw::Kind;

constexpr std::int64_t most_scratch_slots = 1 << 24;

/// Such as "rank 0's, rank 2's and rank 3's".
std::string whose(const boost::dynamic_bitset<>& members, const Terms& terms) {
  constexpr std::size_t most_named = 4;
  const std::size_t count = members.count();
  const std::size_t named = count <= most_named ? count : most_named - 1;
  std::string text;
  for (std::size_t place = 0, member = members.find_first(); place < named;
       ++place, member = members.find_next(member)) {
    if (place > 0) text += place + 1 == count ? " and " : ", ";
    text += terms.member(static_cast<int>(member)) + "'s";
  }
  return named == count ? text : fmt::format("{} and {} others'", text, count - named);
}

}  // namespace

std::string Terms::member(int member) const { return fmt::format("member {}", member); }

std::string Terms::place(const Address& address) const {
  return fmt::format("{} slot {}", name_of(buffer_names, address.buffer), address.slot);
}

std::string Terms::input(std::int64_t slot) const { return fmt::format("slot {}", slot); }

Flaw Buffers::flaw_at(Kind kind, const Address& address, std::string_view cause) const {
  return {.kind = kind,
          .member = address.member,
          .cause = fmt::format("{} {}", terms_.place(address), cause),
          .slot = address};
}

Sum& Buffers::at(const Address& address) {
  const bool is_scratch = address.buffer == Buffer::scratch;
  if (address.slot < 0 || address.slot >= (is_scratch ? most_scratch_slots : goal_.slots()))
    throw flaw_at(Kind::malformed, address, "does not exist");
  std::vector<Sum>& buffer = values_[address.member][static_cast<int>(address.buffer)];
  if (address.slot < std::ssize(buffer)) return buffer[address.slot];

  buffer.resize(is_scratch ? address.slot + 1 : goal_.slots());
  if (address.buffer == Buffer::input || (!is_scratch && output_ == Output::starts_as_input)) {
    for (std::int32_t slot = 0; slot < goal_.slots(); ++slot) {
      if (goal_.has_input(address.member, slot)) buffer[slot] = {slot, address.member};
    }
  }
  return buffer[address.slot];
}

boost::dynamic_bitset<> Buffers::members_of(Sum value) const {
  if (value.members >= goal_.members()) return sets_[value.members - goal_.members()];
  return boost::dynamic_bitset<>(goal_.members()).set(value.members);
}

Sum Buffers::read(const Address& address) {
  const Sum value = at(address);
  if (value.slot == Sum::empty) throw flaw_at(Kind::unready_read, address, "is read before its data has arrived");
  return value;
}

void Buffers::write(const Address& address, Sum value, Action action) {
  if (action == Action::reduce) value = plus(address, value);
  at(address) = value;
}

void Buffers::check_writable(const Address& address) {
  at(address);
  if (address.buffer == Buffer::input) throw flaw_at(Kind::malformed, address, "must not be written");
}

Sum Buffers::plus(const Address& address, Sum arriving) {
  const Sum held = at(address);
  if (held.slot == Sum::empty) throw flaw_at(Kind::unready_read, address, "is added to while it is empty");
  if (held.slot != arriving.slot) {
    throw flaw_at(Kind::wrong_data, address,
                  fmt::format("holds data of {}, and data of {} is added to it", terms_.input(held.slot),
                              terms_.input(arriving.slot)));
  }
  boost::dynamic_bitset<> members = members_of(held);
  const boost::dynamic_bitset<> more = members_of(arriving);
  if (members.intersects(more) && !goal_.allows_repeats()) {
    const auto twice = static_cast<int>((members & more).find_first());
    throw flaw_at(Kind::doubled_contribution, address,
                  fmt::format("gets {}'s contribution twice", terms_.member(twice)));
  }
  members |= more;
  sets_.push_back(std::move(members));
  return {held.slot, goal_.members() + static_cast<std::int32_t>(sets_.size()) - 1};
}

/// The goal asks for one member's data, or for everyone's.
bool Buffers::is_as_expected(Sum value, const Expected& expected) const {
  if (value.slot != expected.slot) return false;
  if (value.members < goal_.members()) return expected.members.size() == 1 && value.members == expected.members.first;
  return expected.members.size() == goal_.members() && sets_[value.members - goal_.members()].all();
}

std::vector<Address> Buffers::wrong_outputs() {
  std::vector<Address> wrong;
  for (int member = 0; member < goal_.members(); ++member) {
    for (std::int64_t slot = 0; slot < goal_.slots(); ++slot) {
      const Address address{member, Buffer::output, slot};
      const std::optional<Expected> expected = goal_.output(member, slot);
      if (expected && !is_as_expected(at(address), *expected)) wrong.push_back(address);
    }
  }
  return wrong;
}

Flaw Buffers::flaw_in_output(const Address& address) {
  const Sum value = at(address);
  const Expected expected = goal_.output(address.member, address.slot).value();
  if (value.slot == Sum::empty) return flaw_at(Kind::lost_contribution, address, "ends up empty");
  if (value.slot != expected.slot) {
    return flaw_at(
        Kind::wrong_data, address,
        fmt::format("ends up with data of {}, not of {}", terms_.input(value.slot), terms_.input(expected.slot)));
  }
  boost::dynamic_bitset<> wanted(goal_.members());
  wanted.set(expected.members.first, expected.members.size(), true);
  if (const auto lost = wanted - members_of(value); lost.any()) {
    return flaw_at(Kind::lost_contribution, address,
                   fmt::format("ends up without {} contribution{}", whose(lost, terms_), lost.count() > 1 ? "s" : ""));
  }
  return flaw_at(Kind::wrong_data, address,
                 fmt::format("ends up with {} data too", whose(members_of(value) - wanted, terms_)));
}

}  // namespace collsim
