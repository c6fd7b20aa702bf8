// Breaking parts of a topology, as `--cut`, `--degrade`, `--late` and `--slow` do.
#pragma once

#include <string>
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

  /// `A:B` cuts the links between two devices; `A` cuts a device and all its links. With `@2ms` after
  /// it, this and the next happen at that time.
  void cut(std::string_view spec, const Location& where);
  /// `A:B=0.5` scales the bandwidth of the links between two devices, and `A=0.5` that of all a device's links.
  void degrade(std::string_view spec, const Location& where);
  /// `R=100us`
  void make_late(std::string_view spec, const Location& where);
  /// `R=0.7`
  void make_slow(std::string_view spec, const Location& where);

 private:
  /// Takes `@TIME` off the end. Without it, the time is 0.
  Duration take_time(std::string_view& spec, const Location& where) const;
  void add(TimedFault fault);
  std::vector<LinkId> links_named(std::string_view spec, const Location& where) const;
  std::vector<LinkId> links_between(DeviceId a, DeviceId b, const Location& where) const;

  Topology* topology_;
  DeviceNames names_;
  std::vector<std::vector<LinkId>> links_at_;  ///< By device.
};

bool has_late_ranks(const Topology& topology);
void strike(const TimedFault& fault, Topology& topology);

/// Each is as its option takes it.
struct FaultSpecs {
  std::vector<std::string> cut;  ///< Only those that have a time.
  std::vector<std::string> degrade;
  std::vector<std::string> late;
  std::vector<std::string> slow;
};

/// The faults that the links and devices themselves don't show.
FaultSpecs specs_of(const Topology& topology);

inline void cut(Topology& topology, std::string_view spec, const Location& where) { Faults{topology}.cut(spec, where); }

inline void degrade(Topology& topology, std::string_view spec, const Location& where) {
  Faults{topology}.degrade(spec, where);
}

}  // namespace collsim
