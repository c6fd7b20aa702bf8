// A node's links as NCCL sees them, and the paths that follow them before any setting applies.
#pragma once

#include <optional>
#include <vector>

#include "sim/libraries/nccl/environment/vocabulary.h"
#include "sim/libraries/nccl/search/machine.h"
#include "sim/libraries/nccl/search/survey.h"

namespace collsim::nccl {

inline constexpr int no_vertex = -1;

struct Path {
  PathType type = PathType::none;
  Speed speed = 0;  ///< Of its slowest lane.
  std::vector<int> lanes;
  int via = no_vertex;  ///< Where two paths were joined.

  bool exists() const { return type != PathType::none; }
};

Path reversed(Path path);
/// One path and then another, of the worse of their types.
Path joined(Path first, int via, const Path& second);

/// One direction of a link. The other has the same number but for its lowest bit.
struct Lane {
  int to = 0;
  Speed speed = 0;
  LinkKind kind = LinkKind::plain;
};

/// All NVSwitches are one, and so are the parts of a PCIe switch that the topology shows as several.
class Wiring {
 public:
  Wiring(const NodeGraph& node, const Machine& machine);

  const std::vector<Lane>& lanes() const { return lanes_; }
  /// A NIC's cable becomes a link too, so that the search can fill it.
  Path add_cable(Speed speed);

  /// Direct, or through the NVSwitch.
  Path by_nvlink(int gpu, int peer) const;
  /// To each vertex, through PCIe switches and CPUs only: fewest hops, then fastest.
  std::vector<Path> by_pcie(int from) const;

  /// The sum of a GPU's links of either sort.
  Speed nvlink_speed(int gpu) const { return total_speed(gpu, true); }
  Speed pcie_speed(int gpu) const { return total_speed(gpu, false); }
  /// 0 if the GPU has no link to an NVSwitch.
  Speed nvswitch_speed(int gpu) const;
  bool nvswitch_reduces() const { return nvswitch_reduces_; }

 private:
  std::vector<int> merge_switches(const NodeGraph& node, const Machine& machine);
  void add_link(int a, int b, Speed speed, LinkKind kind);
  std::optional<int> lane_between(int from, int to, bool is_nvlink) const;
  bool is_nvlink_lane(int lane) const;
  Speed total_speed(int gpu, bool is_nvlink) const;
  Path extended(Path path, int lane) const;

  std::vector<DeviceKind> kinds_;
  std::vector<Lane> lanes_;
  std::vector<std::vector<int>> lanes_from_;
  int nvswitch_ = no_vertex;
  bool nvswitch_reduces_ = true;
};

}  // namespace collsim::nccl
