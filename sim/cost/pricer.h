// What a transfer costs: the legs that it goes through, one after another.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/units.h"

namespace collsim {

/// Something that flows share, such as one direction of a link, or a rank's reducer.
using ResourceId = std::int32_t;

/// A flow at rate r takes `weight` × r of the resource.
struct Use {
  ResourceId resource = 0;
  double weight = 1;
};

/// One transfer of a schedule. For a multicast or a sum in the switches, sender and receiver are both its root.
struct Journey {
  std::int32_t part = 0;
  std::int32_t send = 0;
  std::int32_t sender = 0;
  std::int32_t receiver = 0;
  std::int32_t branch = 0;
};

/// How far a transfer has come. Only the pricer that gave it knows what it means.
using Waypoint = std::int32_t;
inline constexpr Waypoint at_start = -1;
inline constexpr Waypoint at_end = -2;

/// Waits out its latency, and then drains the transfer's bytes through its resources, if it has any.
struct Leg {
  Duration latency;
  std::vector<Use> uses;  ///< Each resource once.
  Waypoint next = at_end;
  bool holds_lane = false;  ///< The sender's step is not over until this has drained. Only a first leg can.
  bool is_reduction = false;
  Duration not_before;  ///< When the ranks at its ends have all joined.
};

/// Each thread needs its own.
class Pricer {
 public:
  virtual ~Pricer() = default;

  /// For each resource.
  virtual std::span<const Bandwidth> capacities() const = 0;

  /// The leg that goes on from a waypoint, valid until the next call. None if the whole transfer is free.
  virtual const Leg* leg(const Journey& journey, Waypoint from) = 0;

  /// Whether legs depend on which others are under way. If so, each must be given back once it has drained.
  virtual bool adapts() const { return false; }
  virtual void give_back(std::span<const Use> /*uses*/) {}

  /// When capacities and routes next change. Once `change` has been called, every leg under way must be asked for
  /// again.
  virtual Duration next_change() const { return Duration::infinite(); }
  virtual void change() {}
};

}  // namespace collsim
