// The parts of a machine that can fail by themselves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/topology/topology.h"

namespace collsim {

/// How much fails of a link that has several cables.
enum class LinkLoss : std::uint8_t { whole, one_cable };

/// Of a NIC or a switch, or of what joins two devices.
struct Failure {
  DeviceId device = 0;
  std::optional<DeviceId> other_end;
  std::vector<LinkId> links;   ///< The working ones that it touches.
  int cables = 0;              ///< In those links.
  bool spares_cables = false;  ///< Just one of them fails.
};

/// The devices first, then the links, each in the topology's order. What is cut already can't fail again, and where
/// no link works there is nothing to lose.
std::vector<Failure> single_failures(const Topology& topology, LinkLoss loss);

Topology after(const Failure& failure, Topology topology);

/// "leaf0", or "leaf0:spine1".
std::string name_of(const Failure& failure, const Topology& topology);
/// What makes `run` do the same, such as "--cut leaf0:spine1".
std::string option_for(const Failure& failure, const Topology& topology);

}  // namespace collsim
