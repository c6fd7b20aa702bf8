#include "sim/analysis/plan/measured_gpus.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/topology/gpu_figures.h"
#include "sim/topology/load.h"

namespace collsim {
namespace {

/// A GPU is known by these, so that a file may rename a machine, or list its parts one by one.
std::pair<double, double> peaks_of(const Topology& topology) {
  return {gpu_figure(topology, "gpu_tflops"), gpu_figure(topology, "memory_bandwidth")};
}

}  // namespace

std::string_view unmeasured_gpus(const Topology& topology) {
  static const std::array measured{peaks_of(load_topology("dgx-a100")), peaks_of(load_topology("dgx-h100"))};
  return std::ranges::count(measured, peaks_of(topology)) > 0 ? "" : "GPUs other than the A100 and H100";
}

}  // namespace collsim
