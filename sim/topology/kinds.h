// What files, options and reports call the kinds of device, link, routing, CPU and library.
#pragma once

#include <array>

#include "sim/core/names.h"
#include "sim/topology/topology.h"

namespace collsim {

inline constexpr std::array<Named<DeviceKind>, 6> device_kinds{{{"rank", DeviceKind::rank},
                                                                {"switch", DeviceKind::network_switch},
                                                                {"nvswitch", DeviceKind::nvswitch},
                                                                {"pcie-switch", DeviceKind::pcie_switch},
                                                                {"nic", DeviceKind::nic},
                                                                {"cpu", DeviceKind::cpu}}};

inline constexpr std::array<Named<LinkKind>, 10> link_kinds{{{"plain", LinkKind::plain},
                                                             {"nvlink", LinkKind::nvlink},
                                                             {"hccs", LinkKind::hccs},
                                                             {"xgmi", LinkKind::xgmi},
                                                             {"pcie", LinkKind::pcie},
                                                             {"socket", LinkKind::socket},
                                                             {"infiniband", LinkKind::infiniband},
                                                             {"roce", LinkKind::roce},
                                                             {"efa", LinkKind::efa},
                                                             {"tcp", LinkKind::tcp}}};

inline constexpr std::array<Named<Routing>, 4> routings{{{"destination", Routing::destination},
                                                         {"ecmp", Routing::ecmp},
                                                         {"adaptive", Routing::adaptive},
                                                         {"spray", Routing::spray}}};

inline constexpr std::array<Named<CpuVendor>, 4> cpu_vendors{
    {{"intel", CpuVendor::intel}, {"amd", CpuVendor::amd}, {"arm", CpuVendor::arm}, {"power", CpuVendor::power}}};

inline constexpr auto library_names = std::to_array<Named<LibraryName>>(
    {{"ideal", LibraryName::ideal}, {"nccl", LibraryName::nccl}, {"hccl", LibraryName::hccl}});

inline constexpr std::array<Named<Span>, 2> spans{{{"one-domain", Span::one_domain}, {"network", Span::network}}};

}  // namespace collsim
