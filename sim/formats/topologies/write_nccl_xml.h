// A node in the XML that NCCL dumps, and reads from NCCL_TOPO_FILE.
#pragma once

#include <ostream>

#include "sim/topology/topology.h"

namespace collsim {

/// Writes the node of the first rank, less what is cut, with invented bus ids. Refuses one that is no PCIe tree.
void write_nccl_xml(const Topology& topology, std::ostream& out);

}  // namespace collsim
