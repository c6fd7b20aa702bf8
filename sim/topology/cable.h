// What links of one sort have in common, wherever a file describes them.
#pragma once

#include "sim/topology/kinds.h"
#include "sim/topology/topology.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {

struct Cable {
  Bandwidth bandwidth;
  Duration latency;
  LinkKind kind = LinkKind::plain;

  Link between(DeviceId a, DeviceId b, int count = 1) const { return {a, b, bandwidth, latency, count, kind}; }
};

/// Reads the keys `bandwidth`, `latency` and `kind`.
inline Cable read_cable(const yaml::Fields& fields) {
  Cable cable{yaml::read_rate(fields.required("bandwidth")), yaml::read_time(fields.required("latency"))};
  if (const yaml::Value* kind = fields.find("kind")) cable.kind = yaml::read_choice(*kind, link_kinds, "kind of link");
  return cable;
}

/// `cable`, with the `bandwidth` and `latency` of the map `changes`. The map and each of its keys may be absent.
inline Cable changed_cable(Cable cable, const yaml::Value* changes) {
  if (changes == nullptr) return cable;
  const yaml::Fields fields{*changes, {"bandwidth", "latency"}};
  if (const yaml::Value* bandwidth = fields.find("bandwidth")) cable.bandwidth = yaml::read_rate(*bandwidth);
  if (const yaml::Value* latency = fields.find("latency")) cable.latency = yaml::read_time(*latency);
  return cable;
}

/// The two items of the key `between`.
inline std::span<const yaml::Value> read_ends(const yaml::Fields& fields) {
  const yaml::Value& between = fields.required("between");
  if (between.items().size() != 2) throw InputError{between.where(), "'between' needs two devices, like [a, b]"};
  return between.items();
}

}  // namespace collsim
