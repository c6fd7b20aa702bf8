// A network of hosts as another tool's file shows it. No such file says what is inside a host.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/units.h"

namespace collsim::importing {

struct FabricSketch {
  struct Host {
    std::string name;
    bool is_named = true;  ///< If not, it is a lone adapter whose real host is unknown.
  };

  struct Adapter {
    std::string name;
    int host = 0;
  };

  enum class Sort : std::uint8_t { host, adapter, network_switch };

  struct End {
    Sort sort = Sort::network_switch;
    int index = 0;
  };

  /// If either end is not a switch, `a` is not.
  struct Wire {
    End a;
    End b;
    std::optional<Bandwidth> rate;

    bool is_trunk() const { return a.sort == Sort::network_switch; }
  };

  std::vector<Host> hosts;        ///< In the order of their ranks.
  std::vector<Adapter> adapters;  ///< Host by host.
  std::vector<std::string> switches;
  std::vector<Wire> wires;
  /// Whether a wire is one cable. If not, it only says that `a` hangs on `b`, and comes after the wires into `a`.
  bool shows_cables = false;
  std::vector<std::vector<int>> blocks;  ///< Hosts that share a rack.
};

}  // namespace collsim::importing
