// The link graph that every kind of topology file loads into.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"

namespace collsim {

enum class DeviceKind : std::uint8_t { rank, network_switch, nvswitch, pcie_switch, nic, cpu };

enum class LinkKind : std::uint8_t { plain, nvlink, hccs, xgmi, pcie, socket, infiniband, roce, efa, tcp };

/// NVLink, or another maker's link between GPUs.
constexpr bool is_scale_up(LinkKind kind) {
  return kind == LinkKind::nvlink || kind == LinkKind::hccs || kind == LinkKind::xgmi;
}

/// How a transfer picks among equal best paths.
enum class Routing : std::uint8_t { destination, ecmp, adaptive, spray };

/// For a reckoning that runs nothing, and so can't see which paths are busy: adaptive routes then spread evenly.
constexpr Routing without_adapting(Routing routing) { return routing == Routing::adaptive ? Routing::spray : routing; }

struct Device {
  std::string name;
  DeviceKind kind = DeviceKind::rank;
  std::optional<int> node;  ///< The machine that it is part of, where the file says.
  bool cut = false;         ///< A cut device keeps its id and name, and all its links are cut too.
  bool reduces = false;     ///< A switch that can multicast and sum: NVLS on an NVSwitch, SHARP in the network.

  bool operator==(const Device&) const = default;
};

/// Full duplex: each direction has the whole bandwidth.
struct Link {
  DeviceId a = 0;
  DeviceId b = 0;
  Bandwidth bandwidth;  ///< Of one cable, as built.
  Duration latency;
  int count = 1;  ///< Cables, used as one.
  LinkKind kind = LinkKind::plain;
  double health = 1;  ///< The share of its bandwidth that a degraded link delivers.
  bool cut = false;

  /// What routes are chosen by.
  Bandwidth nominal() const { return bandwidth * count; }
  /// What flows share.
  Bandwidth capacity() const { return nominal() * health; }

  bool operator==(const Link&) const = default;
};

/// The α and γ of the α-β-γ model; β belongs to the links.
struct MachineCost {
  Duration alpha;                                 ///< Paid by every send.
  Bandwidth reduce_rate = Bandwidth::infinite();  ///< 1/γ, for each rank.

  bool operator==(const MachineCost&) const = default;
};

enum class CpuVendor : std::uint8_t { intel, amd, arm, power };

/// What a library asks of a machine that its links don't show. Each is absent unless the file says.
struct Hardware {
  std::optional<int> compute_capability;  ///< Of an NVIDIA GPU, in tenths: 90 for an H100.
  std::optional<CpuVendor> cpu_vendor;
  std::optional<int> pcie_switches_per_cpu;  ///< The real number, where the graph shows each switch as several.

  bool operator==(const Hardware&) const = default;
};

/// Whose choices and overheads apply.
enum class LibraryName : std::uint8_t { ideal, nccl, hccl };

/// One of `known_constants()`, as a machine has it.
struct Constant {
  double value = 0;
  std::string source;  ///< The file that gives it. Machines that inherit it from one file share it in a fit.

  bool operator==(const Constant& other) const { return value == other.value; }
};

/// How far a job reaches: it stays in one node or NVLink domain, or it crosses the network.
enum class Span : std::uint8_t { one_domain, network };

/// Where measured times fell, as factors of the predictions of the machine's library.
struct LikelyRange {
  Span span = Span::one_domain;
  Bytes from;          ///< It holds from this size up to that of the next.
  int most_ranks = 0;  ///< In any of those measurements.
  double low = 1;
  double high = 1;

  bool operator==(const LikelyRange&) const = default;
};

/// A rank that holds the others up.
struct Straggler {
  Duration joins;    ///< Nothing is sent to it or from it before this.
  double speed = 1;  ///< At which it computes, copies and reduces, as a share of the usual.

  bool operator==(const Straggler&) const = default;
};

/// Links that slow down or fail during a run.
struct TimedFault {
  Duration time;
  std::string target;  ///< "A" or "A:B".
  std::vector<LinkId> links;
  double health = 0;  ///< The share of their bandwidth that is left; 0 if they are cut.

  bool operator==(const TimedFault&) const = default;
};

struct Topology {
  std::string name;
  int rank_count = 0;
  std::vector<Device> devices;                 ///< The ranks come first, in order.
  std::vector<Link> links;                     ///< In the order listed, which `destination` routing depends on.
  std::vector<std::vector<DeviceId>> striped;  ///< Groups of switches that act as one.
  std::vector<int> addresses;  ///< Each rank's address for `destination` routing; empty if that is its number.
  Routing routing = Routing::destination;
  MachineCost cost;
  std::optional<Bytes> gpu_memory;  ///< Of each rank, where the file says.
  Hardware hardware;
  LibraryName library = LibraryName::ideal;
  std::map<std::string, Constant, std::less<>> constants;
  std::map<std::string, Constant, std::less<>> gpu;  ///< Of `known_gpu_figures()`.
  std::vector<LikelyRange> likely;
  std::map<Rank, Straggler> stragglers;
  std::vector<TimedFault> timed_faults;  ///< In order of time.

  Straggler straggler(Rank rank) const {
    const auto found = stragglers.find(rank);
    return found != stragglers.end() ? found->second : Straggler{};
  }

  bool operator==(const Topology&) const = default;
};

}  // namespace collsim
