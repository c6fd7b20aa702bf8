// A node as another tool's file shows it, with holes where the file is silent.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/formats/topologies/node/gpu_models.h"
#include "sim/topology/topology.h"

namespace collsim::importing {

inline constexpr int no_bridge = -1;

/// Where a device hangs in the PCIe tree.
struct Uplink {
  int bridge = no_bridge;
  std::optional<Bandwidth> speed;
  LinkKind kind = LinkKind::pcie;
};

struct NodeSketch {
  struct Gpu {
    std::string name;
    Uplink uplink;
  };

  struct Nic {
    std::string name;
    Uplink uplink;
    std::optional<Bandwidth> speed;  ///< Of its port.
    std::optional<LinkKind> network;
    bool is_virtual = false;  ///< Such as a container's bridge.
    bool lacks_gpu_direct = false;
    std::optional<int> on_gpu;  ///< For a port on the accelerator's own chip, in place of an uplink.
  };

  /// Links from a GPU to something else.
  struct Bond {
    int gpu = 0;
    int peer = 0;
    int count = 1;
  };

  /// What the file says of the links between GPUs.
  enum class Bonds : std::uint8_t {
    listed,
    per_pair,  ///< A count for each pair, which on a switched board is a GPU's total.
    unknown,
  };

  enum class Certainty : std::uint8_t { known, likely, unknown };

  std::vector<Uplink> bridges;  ///< PCIe switches, each after its parent, and CPUs, which have none.
  std::vector<Gpu> gpus;        ///< In the order of their ranks.
  std::vector<Nic> nics;
  bool has_ports_on_gpus = false;

  Bonds bonds = Bonds::listed;
  LinkKind bond_kind = LinkKind::nvlink;
  std::vector<Bond> to_gpus;  ///< Each pair once.
  std::vector<Bond> to_switches;

  const GpuModel* model = nullptr;  ///< A reader always names one, if only as a stand-in.
  Certainty model_certainty = Certainty::unknown;
  std::optional<int> compute_capability;
  std::optional<CpuVendor> cpu_vendor;
  std::optional<Bandwidth> socket_speed;
  int hosts = 1;

  bool is_cpu(int bridge) const { return bridges[bridge].bridge == no_bridge; }
  int add_bridge(const Uplink& uplink) {
    bridges.push_back(uplink);
    return static_cast<int>(bridges.size()) - 1;
  }
};

/// How far apart two devices are in the PCIe tree.
enum class Distance : std::uint8_t { one_switch, switches, one_cpu, cpus };

}  // namespace collsim::importing
