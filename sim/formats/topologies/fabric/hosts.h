// Puts a rank, or a whole machine, at each host of a fabric.
#pragma once

#include <optional>
#include <vector>

#include "sim/formats/topologies/fabric/sketch.h"
#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/machine.h"

namespace collsim::importing {

/// Where a cable can plug in.
struct Socket {
  DeviceId device = 0;
  std::optional<Bandwidth> speed;
};

/// Both are empty for what is left out.
struct Sockets {
  std::vector<std::vector<Socket>> of_host;
  std::vector<std::optional<DeviceId>> of_adapter;
};

/// Fills a blank topology with the hosts that `--set hosts=` keeps. `machine` is null if each is a single rank.
/// `names` holds every name that is taken so far.
Sockets add_hosts(const FabricSketch& fabric, const Machine* machine, NameBook& names, Import& import,
                  Topology& topology);

}  // namespace collsim::importing
