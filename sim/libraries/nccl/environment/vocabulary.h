// NCCL's algorithms, protocols and path types, under the names that its variables and its log give them.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/names.h"

namespace collsim::nccl {

/// Of two with equal scores, NCCL takes the earlier. So it does with protocols.
enum class Algorithm : std::uint8_t { tree, ring, collnet_direct, collnet_chain, nvls, nvls_tree, pat };

enum class Protocol : std::uint8_t { ll, ll128, simple };

constexpr bool uses_nvls(Algorithm algorithm) {
  return algorithm == Algorithm::nvls || algorithm == Algorithm::nvls_tree;
}

/// How far apart two devices of a node are, nearest first.
enum class PathType : std::uint8_t {
  loc,  ///< The same device.
  nvl,  ///< NVLink, or an NVSwitch.
  nvb,  ///< NVLink through one other GPU.
  c2c,  ///< From a GPU to its Grace CPU.
  pix,  ///< One PCIe switch.
  pxb,  ///< Several PCIe switches.
  p2c,  ///< C2C, and then PCIe to a NIC.
  pxn,  ///< NVLink to the GPU that owns the NIC.
  phb,  ///< Through a CPU.
  sys,  ///< Between sockets.
  none,
};

inline constexpr auto algorithm_names = std::to_array<Named<Algorithm>>({
    {"Tree", Algorithm::tree},
    {"Ring", Algorithm::ring},
    {"CollNetDirect", Algorithm::collnet_direct},
    {"CollNetChain", Algorithm::collnet_chain},
    {"NVLS", Algorithm::nvls},
    {"NVLSTree", Algorithm::nvls_tree},
    {"PAT", Algorithm::pat},
});

inline constexpr auto protocol_names =
    std::to_array<Named<Protocol>>({{"LL", Protocol::ll}, {"LL128", Protocol::ll128}, {"Simple", Protocol::simple}});

inline constexpr auto path_type_names = std::to_array<Named<PathType>>({
    {"LOC", PathType::loc},
    {"NVL", PathType::nvl},
    {"NVB", PathType::nvb},
    {"C2C", PathType::c2c},
    {"PIX", PathType::pix},
    {"PXB", PathType::pxb},
    {"P2C", PathType::p2c},
    {"PXN", PathType::pxn},
    {"PHB", PathType::phb},
    {"SYS", PathType::sys},
});

}  // namespace collsim::nccl
