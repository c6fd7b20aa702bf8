#include "sim/synthesis/matching.h"

#include <algorithm>
#include <utility>

#include <boost/dynamic_bitset.hpp>

namespace collsim::synthesis {
namespace {

using Slots = boost::dynamic_bitset<>;

/// A step takes this share of what is on offer, so that there is enough left to choose from in the next.
constexpr double appetite = 0.5;

/// Of one slot, which counts as a byte here.
Duration time_alone(const Hop& hop) { return std::ranges::max(hop.loads, {}, &Load::per_byte).per_byte; }

/// How fast a member takes in slots if all its hops are busy.
Bandwidth intake_of(const Hops& branches, int member) {
  std::vector<Duration> busy(branches.resources());
  for (const HopId hop : branches.into(member)) {
    for (const Load& load : branches[hop].loads) busy[load.resource] += load.per_byte;
  }
  Bandwidth intake;
  for (const HopId hop : branches.into(member)) {
    Duration slowest;
    for (const Load& load : branches[hop].loads) slowest = std::max(slowest, busy[load.resource]);
    intake += 1_B / slowest;
  }
  return intake;
}

class Matching {
 public:
  Matching(const Hops& branches, int slots_a_block)
      : branches_{branches}, forest_{.slots = slots_a_block}, members_(branches.members()) {
    const int members = branches.members();
    for (int member = 0; member < members; ++member) {
      const Tree bare{member, std::vector(members, no_hop), std::vector<int>(members)};
      forest_.pieces.insert(forest_.pieces.end(), slots_a_block, {bare});
      Member& self = members_[member];
      self.held.resize(static_cast<std::size_t>(members) * slots_a_block);
      self.held.set(static_cast<std::size_t>(member) * slots_a_block, slots_a_block, true);
      self.lacking = ~self.held;
      self.intake = intake_of(branches, member);
    }
    for (HopId hop = 0; hop < branches.size(); ++hop)
      shortest_step_ = std::min(shortest_step_, time_alone(branches[hop]));
  }

  Forest run() && {
    for (int step = 1; std::ranges::any_of(members_, [](const Member& member) { return member.lacking.any(); });
         ++step) {
      survey();
      for (Duration length = step_length(); !fill(step, length);) length = length * 2;
      for (Member& member : members_) member.held = ~member.lacking;
    }
    return std::move(forest_);
  }

 private:
  struct Member {
    Slots held;     ///< At the start of the step.
    Slots lacking;  ///< And not on their way.
    Slots common;   ///< Those that several of its neighbours hold.
    Bandwidth intake;
    Duration time_on_offer;
    Duration time_left;
  };

  void survey() {
    for (int index = 0; index < branches_.members(); ++index) {
      Member& member = members_[index];
      Slots on_offer(member.held.size());
      member.common = on_offer;
      for (const HopId hop : branches_.into(index)) {
        const Slots& held = members_[branches_[hop].from].held;
        member.common |= (choice_ = on_offer) &= held;
        on_offer |= held;
      }
      member.time_on_offer = Bytes{static_cast<double>((on_offer &= member.lacking).count())} / member.intake;
      member.time_left = Bytes{static_cast<double>(member.lacking.count())} / member.intake;
    }
  }

  /// A member may idle for as long as it is ahead of the last.
  Duration step_length() const {
    const Duration longest_left = std::ranges::max_element(members_, {}, &Member::time_left)->time_left;
    Duration length = Duration::infinite();
    for (const Member& member : members_)
      length = std::min(length, member.time_on_offer + longest_left - member.time_left);
    return shortest_step_ * std::max(1, static_cast<int>(appetite * (length / shortest_step_)));
  }

  /// Hops take one slot each in turn. Says whether any did.
  bool fill(int step, Duration length) {
    std::vector<Duration> room(branches_.resources(), length * (1 + 1e-9));
    std::vector<HopId> open(branches_.size());
    for (HopId hop = 0; hop < branches_.size(); ++hop) open[hop] = hop;
    random_.shuffle(open);
    bool has_moved = false;
    while (!open.empty()) {
      std::erase_if(open, [&](HopId hop) { return !take_a_slot(hop, step, room); });
      has_moved |= !open.empty();
    }
    return has_moved;
  }

  bool take_a_slot(HopId id, int step, std::vector<Duration>& room) {
    const Hop& hop = branches_[id];
    if (std::ranges::any_of(hop.loads, [&](const Load& load) { return load.per_byte > room[load.resource]; }))
      return false;
    Member& receiver = members_[hop.to];
    if (!receiver.lacking.intersects(members_[hop.from].held)) return false;
    // What only this neighbour has comes first, which leaves the others something to send.
    (choice_ = receiver.lacking) &= members_[hop.from].held;
    if (!choice_.is_subset_of(receiver.common)) choice_ -= receiver.common;
    std::size_t slot = choice_.find_next(random_.between(0, static_cast<int>(choice_.size()) - 1));
    if (slot == Slots::npos) slot = choice_.find_first();

    receiver.lacking.reset(slot);
    forest_.pieces[slot].tree.branch_to[hop.to] = id;
    forest_.pieces[slot].tree.depth[hop.to] = step;
    for (const Load& load : hop.loads) room[load.resource] -= load.per_byte;
    return true;
  }

  const Hops& branches_;
  Forest forest_;
  std::vector<Member> members_;
  Duration shortest_step_ = Duration::infinite();
  Random random_{0};
  Slots choice_;  // Kept only for its memory.
};

}  // namespace

Forest matched_forest(const Hops& branches, int slots_a_block) { return Matching{branches, slots_a_block}.run(); }

}  // namespace collsim::synthesis
