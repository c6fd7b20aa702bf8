#include "sim/schedule/verifier/goal.h"

namespace collsim {
namespace {

IndexRange only(int member) { return {member, member + 1}; }

}  // namespace

bool Goal::is_well_formed() const {
  return slots_ > 0 && (collective_ == Collective::all_reduce || slots_ % members_ == 0);
}

bool Goal::has_input(int /*member*/, std::int64_t slot) const { return slot < slots_; }

std::optional<Expected> Goal::output(int member, std::int64_t slot) const {
  if (collective_ == Collective::all_reduce) return Expected{slot, {0, members_}};
  return Expected{member * block_size() + slot % block_size(), only(owner(slot))};
}

}  // namespace collsim
