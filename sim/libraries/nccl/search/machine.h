// The GPU and CPU that NCCL finds, and the speeds that it counts on for their links (src/graph/topo.h).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/libraries/nccl/search/survey.h"
#include "sim/topology/topology.h"

namespace collsim::nccl {

struct Machine {
  int compute_capability = 0;  ///< In tenths.
  CpuVendor cpu_vendor = CpuVendor::intel;
  std::optional<int> pcie_switches_per_cpu;

  Speed speed_of_one_nvlink() const;
  /// A fixed share of the line rate for NVLink and PCIe. Other links count as they are given.
  Speed speed_of(const NodeGraph::Edge& edge) const;
};

/// What the topology leaves out is inferred from `node`, or else assumed. Either adds a warning that names the key.
Machine identify_machine(const Hardware& hardware, const NodeGraph& node, std::vector<std::string>& warnings);

}  // namespace collsim::nccl
