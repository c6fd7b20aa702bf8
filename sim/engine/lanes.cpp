#include "sim/engine/lanes.h"

#include <algorithm>

namespace collsim {

Lanes::Lanes(std::span<const Part> parts) : parts_{parts} {
  for (std::int32_t part = 0; part < std::ssize(parts); ++part) {
    arrivals_.emplace_back(parts[part], Inboxes::Counting::arrivals);
    receipts_.emplace_back();
    if (parts[part].window > 0) receipts_.back().emplace(parts[part], Inboxes::Counting::receipts);
    for (const Program::Lane& lane : parts[part].program->lanes) {
      for (int member = lane.members.first; member < lane.members.end; ++member) {
        woken_.push_back({static_cast<RunnerId>(runners_.size())});
        runners_.push_back({.part = part, .member = member, .steps = lane.steps, .cursor = {lane.steps.first}});
      }
    }
    first_runners_.push_back(static_cast<RunnerId>(runners_.size()));
  }
}

bool Lanes::are_finished(IndexRange parts) const {
  return std::ranges::all_of(IndexRange{first_runners_[parts.first], first_runners_[parts.end]}.of(runners_),
                             [&](const Runner& runner) { return runner.chunk == parts_[runner.part].chunks; });
}

void Lanes::start_again(IndexRange parts) {
  for (std::int32_t part = parts.first; part < parts.end; ++part) {
    arrivals_[part] = {parts_[part], Inboxes::Counting::arrivals};
    if (receipts_[part]) receipts_[part].emplace(parts_[part], Inboxes::Counting::receipts);
  }
  for (RunnerId id = first_runners_[parts.first]; id < first_runners_[parts.end]; ++id) {
    runners_[id].chunk = 0;
    runners_[id].cursor = {runners_[id].steps.first};
    woken_.push_back({id});
  }
}

}  // namespace collsim
