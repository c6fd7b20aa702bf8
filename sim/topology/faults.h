// Breaking parts of a topology, as `--cut` and `--degrade` do.
#pragma once

#include <string_view>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/ids.h"
#include "sim/topology/device_names.h"
#include "sim/topology/topology.h"

namespace collsim {

/// The share of its bandwidth that a degraded link delivers: above 0, and at most 1.
double parse_health(std::string_view text, const Location& where);

/// Indexes a topology once, so that each fault costs only as much as the links that it touches.
class Faults {
 public:
  explicit Faults(Topology& topology);

  /// `A:B` cuts the links between two devices; `A` cuts a device and all its links.
  void cut(std::string_view spec, const Location& where);
  /// `A:B=0.5` scales the bandwidth of the links between two devices, and `A=0.5` that of all a device's links.
  void degrade(std::string_view spec, const Location& where);

 private:
  std::vector<LinkId> links_named(std::string_view spec, const Location& where) const;
  std::vector<LinkId> links_between(DeviceId a, DeviceId b, const Location& where) const;

  Topology* topology_;
  DeviceNames names_;
  std::vector<std::vector<LinkId>> links_at_;  ///< By device.
};

inline void cut(Topology& topology, std::string_view spec, const Location& where) { Faults{topology}.cut(spec, where); }

inline void degrade(Topology& topology, std::string_view spec, const Location& where) {
  Faults{topology}.degrade(spec, where);
}

}  // namespace collsim
