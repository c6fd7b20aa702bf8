// The directed arcs of a topology, and the lists by which searches follow them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/routing/lists.h"
#include "sim/topology/topology.h"

namespace collsim {

/// Arcs are numbered in the order in which their links are listed, the two directions side by side.
using ArcId = std::int32_t;

constexpr ArcId reverse_of(ArcId arc) { return arc ^ 1; }

/// One direction of a link, or of all the links between a device and a striped group, whose first switch stands for it.
struct Arc {
  DeviceId from = 0;
  DeviceId to = 0;
  Bandwidth nominal;   ///< What routes are chosen by.
  Bandwidth capacity;  ///< What flows share.
  Duration latency;
};

/// The links that a route may use.
enum class Scope : std::uint8_t {
  all,
  scale_up,  ///< NVLink, HCCS and xGMI.
  host,      ///< Scale-up links, and all others inside a node.
  fabric,    ///< The rest: links of network switches, and links between nodes.
};

bool is_in_scope(const Topology& topology, const Link& link, Scope scope);

/// A nominal bandwidth, as its place among those of the graph: 1 is the narrowest.
using Grade = std::int32_t;
constexpr Grade no_path = 0;

/// An arc as seen from the device that it leaves.
struct Exit {
  ArcId arc = 0;
  DeviceId to = 0;
  Grade grade = no_path;
  std::uint8_t traits = 0;  ///< A bit for each scope that it is in, and `clear_of_cpus`.

  static constexpr std::uint8_t clear_of_cpus = 1U << 4U;
  static constexpr std::uint8_t trait_of(Scope scope) { return 1U << static_cast<unsigned>(scope); }
  bool is_in(Scope scope) const { return (traits & trait_of(scope)) != 0; }
};

/// Picks out a part of the graph.
struct ArcFilter {
  Scope scope = Scope::all;
  bool avoids_cpus = false;
  Grade narrowest = no_path;

  bool admits(const Exit& exit) const {
    const unsigned needed = Exit::trait_of(scope) | (avoids_cpus ? Exit::clear_of_cpus : 0U);
    return (exit.traits & needed) == needed && exit.grade >= narrowest;
  }

  /// How many filters there are for each grade.
  static constexpr int kinds = 8;
  int kind() const { return 2 * static_cast<int>(scope) + (avoids_cpus ? 1 : 0); }
  int number() const { return narrowest * kinds + kind(); }
};

/// Cut links are gone, and each striped group is one switch. The topology must outlive the graph.
class ArcGraph {
 public:
  explicit ArcGraph(const Topology& topology);

  const Topology& topology() const { return *topology_; }
  int device_count() const { return static_cast<int>(topology_->devices.size()); }
  bool is_rank(DeviceId device) const { return device < rank_count_; }
  std::span<const Arc> arcs() const { return arcs_; }
  /// The links that an arc stands for: one, unless it leads to or from a striped group.
  std::span<const LinkId> links_of(ArcId arc) const { return links_[arc / 2]; }

  /// The arcs from a device to switches, NICs and CPUs, in the order listed.
  std::span<const Exit> to_forwarders(DeviceId device) const { return to_forwarders_[device]; }
  /// The arcs from a device to ranks, by rank and then in the order listed.
  std::span<const Exit> to_ranks(DeviceId device) const { return to_ranks_[device]; }

  Grade widest_grade() const { return static_cast<Grade>(widths_.size()); }
  Bandwidth width_of(Grade grade) const { return widths_[grade - 1]; }
  bool has_cpus() const { return has_cpus_; }
  bool has_scale_up_links() const { return has_scale_up_links_; }
  bool has_reducing_switches() const { return has_reducing_switches_; }
  /// Whether any link is cut or degraded.
  bool has_faults() const { return has_faults_; }

 private:
  void merge_links();
  std::vector<Exit> describe_arcs();

  const Topology* topology_;
  int rank_count_;
  std::vector<Arc> arcs_;
  Lists<LinkId> links_;
  Lists<Exit> to_forwarders_;
  Lists<Exit> to_ranks_;
  std::vector<Bandwidth> widths_;
  bool has_cpus_ = false;
  bool has_scale_up_links_ = false;
  bool has_reducing_switches_ = false;
  bool has_faults_ = false;
};

}  // namespace collsim
