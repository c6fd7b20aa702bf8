#include "sim/engine/lanes.h"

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
  }
}

}  // namespace collsim
