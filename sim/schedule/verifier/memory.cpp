#include "sim/schedule/verifier/memory.h"

#include <algorithm>

#include <fmt/core.h>

namespace collsim {
namespace {

using Kind = Flaw::Kind;

constexpr std::int64_t most_scratch_slots = 1 << 24;

std::string name_of(const Address& address) {
  constexpr std::array<const char*, 3> buffers{"input", "output", "scratch"};
  return fmt::format("{} slot {}", buffers[static_cast<int>(address.buffer)], address.slot);
}

/// `cause` follows the name of the slot.
Flaw flaw_at(Kind kind, const Address& address, std::optional<Moment> moment, std::string_view cause) {
  return {kind, address.member, moment, fmt::format("{} {}", name_of(address), cause)};
}

/// A slot that was never written goes wrong only at the end.
bool comes_before(const Flaw& a, const Flaw& b) { return a.moment && (!b.moment || a.moment < b.moment); }

Contents added(const Contents& held, const Sum& arriving, const Address& address, const Moment& moment,
               const Goal& goal) {
  if (!held) throw flaw_at(Kind::unready_read, address, moment, "is added to while it is empty");
  if (held->slot != arriving.slot) {
    throw flaw_at(Kind::wrong_data, address, moment,
                  fmt::format("holds data of slot {}, and data of slot {} is added to it", held->slot, arriving.slot));
  }
  if (held->members.intersects(arriving.members) && !goal.allows_repeats()) {
    throw flaw_at(Kind::doubled_contribution, address, moment,
                  fmt::format("gets member {}'s contribution twice", (held->members & arriving.members).find_first()));
  }
  return std::make_shared<const Sum>(Sum{held->slot, held->members | arriving.members});
}

}  // namespace

Memory::Memory(const Goal& goal, int members, std::int64_t slots) : goal_{goal}, slots_{slots}, cells_(members) {
  for (int member = 0; member < members; ++member) {
    boost::dynamic_bitset<> just_this(members);
    just_this.set(member);
    std::vector<Cell> input(slots);
    for (std::int64_t slot = 0; slot < slots; ++slot) {
      if (goal.has_input(member, slot)) input[slot].contents = std::make_shared<const Sum>(Sum{slot, just_this});
    }
    cells_[member] = {input, input, {}};
  }
}

Memory::Cell& Memory::at(const Address& address, const Moment& moment) {
  if (address.slot < 0 || address.slot >= (address.buffer == Buffer::scratch ? most_scratch_slots : slots_)) {
    throw flaw_at(Kind::malformed, address, moment, "does not exist");
  }
  std::vector<Cell>& buffer = cells_[address.member][static_cast<int>(address.buffer)];
  if (address.slot >= std::ssize(buffer)) buffer.resize(address.slot + 1);
  return buffer[address.slot];
}

void Memory::check_order(const Visit& earlier, const Address& address, const Access& access) {
  if (access.knowledge[earlier.runner] >= earlier.tick) return;
  throw flaw_at(Kind::race, address, access.moment,
                fmt::format("is also used by step {}, and nothing says which goes first", earlier.moment.step));
}

Contents Memory::read(const Address& address, const Access& access) {
  Cell& cell = at(address, access.moment);
  if (!cell.contents) throw flaw_at(Kind::unready_read, address, access.moment, "is read before its data has arrived");
  if (cell.write) check_order(*cell.write, address, access);
  std::erase_if(cell.reads, [&](const Visit& visit) { return visit.runner == access.runner; });
  cell.reads.push_back({access.runner, access.knowledge[access.runner], access.moment});
  return cell.contents;
}

void Memory::write(const Address& address, const Contents& contents, Action action, const Access& access) {
  Cell& cell = at(address, access.moment);
  if (address.buffer == Buffer::input) throw flaw_at(Kind::malformed, address, access.moment, "must not be written");
  if (cell.write) {
    check_order(*cell.write, address, access);
    if (cell.write->moment == access.moment && (action == Action::copy || cell.last_action == Action::copy)) {
      throw flaw_at(Kind::race, address, access.moment, "is written twice in one step");
    }
  }
  for (const Visit& visit : cell.reads) {
    check_order(visit, address, access);
    if (access.moment < visit.moment && !first_early_read_) {
      first_early_read_ = flaw_at(Kind::unready_read, address, visit.moment,
                                  fmt::format("is read before the data of step {} has arrived", access.moment.step));
    }
  }
  cell.contents = action == Action::copy ? contents : added(cell.contents, *contents, address, access.moment, goal_);
  cell.write = {access.runner, access.knowledge[access.runner], access.moment};
  cell.last_action = action;
  cell.reads.clear();
}

void Memory::check_outputs() const {
  std::optional<Flaw> earliest;
  for (int member = 0; member < std::ssize(cells_); ++member) {
    for (std::int64_t slot = 0; slot < slots_; ++slot) {
      const std::optional<Expected> expected = goal_.output(member, slot);
      const std::optional<Flaw> flaw = expected ? flaw_in({member, Buffer::output, slot}, *expected) : std::nullopt;
      if (flaw && (!earliest || comes_before(*flaw, *earliest))) earliest = flaw;
    }
  }
  if (earliest) throw Flaw{first_early_read_.value_or(*earliest)};
}

std::optional<Flaw> Memory::flaw_in(const Address& address, const Expected& expected) const {
  const Cell& cell = cells_[address.member][static_cast<int>(address.buffer)][address.slot];
  const std::optional<Moment> moment = cell.write ? std::optional{cell.write->moment} : std::nullopt;
  if (!cell.contents) return flaw_at(Kind::lost_contribution, address, moment, "ends up empty");
  if (cell.contents->slot != expected.slot) {
    return flaw_at(Kind::wrong_data, address, moment,
                   fmt::format("ends up with data of slot {}, not of slot {}", cell.contents->slot, expected.slot));
  }
  boost::dynamic_bitset<> wanted(cells_.size());
  wanted.set(expected.members.first, expected.members.size(), true);
  if (wanted == cell.contents->members) return std::nullopt;
  if (const auto lost = wanted - cell.contents->members; lost.any()) {
    return flaw_at(Kind::lost_contribution, address, moment,
                   fmt::format("ends up without member {}'s contribution", lost.find_first()));
  }
  return flaw_at(Kind::wrong_data, address, moment,
                 fmt::format("ends up with member {}'s data too", (cell.contents->members - wanted).find_first()));
}

}  // namespace collsim
