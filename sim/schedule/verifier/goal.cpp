#include "sim/schedule/verifier/goal.h"

namespace collsim {
namespace {

using enum Collective;

IndexRange only(int member) { return {member, member + 1}; }

}  // namespace

bool Goal::is_well_formed() const { return slots_ > 0 && (!has_blocks(collective_) || slots_ % members_ == 0); }

bool Goal::has_input(int member, std::int64_t slot) const {
  if (collective_ == all_gather || collective_ == gather) return member == owner(slot);
  return member == root_ || (collective_ != broadcast && collective_ != scatter);
}

std::optional<Expected> Goal::output(int member, std::int64_t slot) const {
  const IndexRange all{0, members_};
  const auto at = [&](int who, const Expected& expected) {
    return member == who ? std::optional{expected} : std::nullopt;
  };
  switch (collective_) {
    case all_reduce:
    case barrier: return Expected{slot, all};
    case all_gather: return Expected{slot, only(owner(slot))};
    case reduce_scatter: return at(owner(slot), {slot, all});
    case broadcast: return Expected{slot, only(root_)};
    case reduce: return at(root_, {slot, all});
    case all_to_all: return Expected{member * block_size() + slot % block_size(), only(owner(slot))};
    case gather: return at(root_, {slot, only(owner(slot))});
    case scatter: return at(owner(slot), {slot, only(root_)});
    case send_recv: return Expected{slot, only((member + members_ - 1) % members_)};
  }
  return std::nullopt;
}

}  // namespace collsim
