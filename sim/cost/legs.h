// The legs by which a schedule's transfers cross the network.
#pragma once

#include "sim/routing/router.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// A transfer between two members of one of a schedule's parts.
struct Journey {
  int part = 0;
  int sender = 0;
  int receiver = 0;
};

/// The leg that goes on from the rank `stop`, which is the sender or a relay.
inline Connection next_leg(Router& router, const Schedule& schedule, const Journey& journey, Rank stop) {
  const Channel& channel = schedule.parts[journey.part].channel;
  const Rank receiver = channel.ranks[journey.receiver];
  Connection leg{.from = stop, .to = router.next_stop(stop, receiver), .channel = journey.part};
  if (!channel.nics.empty()) {
    if (leg.from == channel.ranks[journey.sender]) leg.out_nic = channel.nics[journey.sender].out;
    if (leg.to == receiver) leg.in_nic = channel.nics[journey.receiver].in;
  }
  return leg;
}

}  // namespace collsim
