// Small numbers that index flat arrays.
#pragma once

#include <cstdint>

namespace collsim {

/// A device of a topology: an accelerator, a switch, a NIC or a CPU.
using DeviceId = std::int32_t;
/// An accelerator. Ranks are a topology's first devices, so a rank's number is also its DeviceId.
using Rank = DeviceId;
/// A full-duplex link of a topology.
using LinkId = std::int32_t;

}  // namespace collsim
