// An InfiniBand subnet as `ibnetdiscover` lists it: chips and cables, with no notion of a host.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/formats/topologies/fabric/sketch.h"
#include "sim/formats/topologies/import.h"

namespace collsim::importing {

struct Subnet {
  enum class Type : std::uint8_t { unknown, adapter, network_switch, router };

  struct Chip {
    std::string_view id;
    std::string_view description;
    Type type = Type::unknown;
    bool has_record = false;  ///< If not, only its peers name it.
    int line = 0;             ///< That first names it.

    /// SHARP's engine, inside a switch.
    bool is_aggregation_node() const { return description.ends_with("Aggregation Node"); }
  };

  struct Wire {
    int a = 0;
    int b = 0;
    std::optional<Bandwidth> rate;
  };

  std::vector<Chip> chips;
  std::vector<Wire> wires;  ///< Each cable once.
};

/// Groups the adapters into hosts by their descriptions. Routers and SHARP's aggregation nodes are left out.
FabricSketch fabric_of(const Subnet& subnet, Import& import);

}  // namespace collsim::importing
