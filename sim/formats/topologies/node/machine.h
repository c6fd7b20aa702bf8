// Fills the holes in a node's sketch from the user's settings and from the bundled scenario most like it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/formats/topologies/import.h"
#include "sim/formats/topologies/node/sketch.h"
#include "sim/topology/blueprint.h"

namespace collsim::importing {

/// A node that is ready to be repeated.
struct Machine {
  struct Port {
    DeviceId device = 0;
    std::optional<Bandwidth> speed;  ///< Where it differs from NIC to NIC.
  };

  Blueprint blueprint;
  Topology blank;  ///< Its costs, hardware, library, constants and likely ranges.
  Topology node;
  std::vector<Port> ports;
  bool has_real_names = false;  ///< Whether its NICs are named as their driver names them.

  std::vector<DeviceId> port_devices() const;
};

/// What a node will be plugged into, and so which figures it needs.
enum class Network : std::uint8_t { none, as_fast_as_its_nics, of_known_speed };

/// `other_keys` are settings that the caller reads.
Machine make_machine(NodeSketch sketch, Network network, Import& import,
                     std::span<const std::string_view> other_keys = {});

/// The node, or `--set nodes=N` of it on the scenario's fabric.
Topology cluster_of(NodeSketch sketch, Import& import);

}  // namespace collsim::importing
