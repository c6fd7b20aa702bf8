// The working ways between a block's ranks and the fabric.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/routing/network.h"

namespace collsim {

/// A NIC, or a rank that is linked to the fabric itself.
struct Port {
  int rail = 0;  ///< Its place among the block's doors, broken ones included.
  std::optional<DeviceId> nic;
  Bandwidth capacity;
  std::vector<Rank> near;    ///< The ranks of the group that are fewest hops away.
  int hops = 0;              ///< To those.
  bool is_borrowed = false;  ///< It would fall to a rank outside the group, whose own group may be using it.
};

class PortFinder {
 public:
  PortFinder(const Network& network, std::span<const Rank> group);

  /// The ports among a block's doors. A NIC that the group reaches only across the link between two sockets is left out
  /// while there are others, as that link is slower than sharing a NIC.
  std::vector<Port> ports_among(std::span<const DeviceId> doors);
  /// The nearest rank of the group but for `taken`, if the NIC reaches any.
  std::optional<Rank> nearest_other(DeviceId nic, Rank taken);

 private:
  struct Stop {
    DeviceId device = 0;
    int hops = 0;
    bool is_across_sockets = false;
  };

  Bandwidth capacity_of(DeviceId door) const;
  template <typename Wanted>
  Stop find_nearest(DeviceId nic, const Wanted& wanted, std::vector<Rank>& nearest);

  const Network& network_;
  std::vector<bool> in_group_;
  std::vector<bool> is_queued_;
  std::vector<Stop> queue_;
};

}  // namespace collsim
