// How NCCL's topology XML spells PCI classes, link speeds and CPUs.
#pragma once

#include <array>
#include <string_view>

#include "sim/topology/topology.h"

namespace collsim::importing {

inline constexpr std::string_view gpu_class = "0x030200";
inline constexpr std::string_view amd_gpu_class = "0x120000";
inline constexpr std::string_view infiniband_class = "0x020700";
inline constexpr std::string_view ethernet_class = "0x020000";
inline constexpr std::string_view pcie_switch_class = "0x060400";
inline constexpr std::string_view nvswitch_class = "0x068000";
inline constexpr std::string_view power_cpu_class = "0x068001";
inline constexpr std::string_view amazon_vendor = "0x1d0f";

/// The unit of a `net`'s speed.
inline constexpr Bandwidth megabit_per_second = 1_Gbps / 1000;

struct PcieGeneration {
  double transfers;  ///< In GT/s.
  Bandwidth lane;    ///< The line rate, rounded as in the scenarios.
};

inline constexpr auto pcie_generations = std::to_array<PcieGeneration>({{2.5, 4_GBps / 16},
                                                                        {5, 8_GBps / 16},
                                                                        {8, 63_GBps / 64},
                                                                        {16, 63_GBps / 32},
                                                                        {32, 63_GBps / 16},
                                                                        {64, 126_GBps / 16}});

struct CpuKind {
  CpuVendor vendor;
  std::string_view arch;
  std::string_view vendor_id;
  int model;               ///< The first `modelid` of its generation.
  Bandwidth socket_speed;  ///< What NCCL 2.30 counts on, in src/graph/topo.h.
};

/// Intel's are Broadwell, Skylake, Sapphire Rapids and Emerald Rapids.
inline constexpr auto cpu_kinds = std::to_array<CpuKind>({{CpuVendor::intel, "x86_64", "GenuineIntel", 0, 6_GBps},
                                                          {CpuVendor::intel, "x86_64", "GenuineIntel", 85, 10_GBps},
                                                          {CpuVendor::intel, "x86_64", "GenuineIntel", 143, 22_GBps},
                                                          {CpuVendor::intel, "x86_64", "GenuineIntel", 207, 40_GBps},
                                                          {CpuVendor::amd, "x86_64", "AuthenticAMD", 0, 16_GBps},
                                                          {CpuVendor::arm, "arm64", "", 0, 6_GBps},
                                                          {CpuVendor::power, "ppc64", "", 0, 32_GBps}});

}  // namespace collsim::importing
