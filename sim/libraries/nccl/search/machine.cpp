#include "sim/libraries/nccl/search/machine.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace collsim::nccl {
namespace {

struct NvlinkGeneration {
  int compute_capability;
  Speed line_rate;  ///< Of one link.
  Speed counted;
  int links;  ///< Of one GPU.
};

constexpr auto generations = std::to_array<NvlinkGeneration>({
    {60, 20'000, 18'000, 4},
    {70, 25'000, 20'000, 6},
    {80, 25'000, 20'000, 12},
    {86, 14'062, 12'000, 4},
    {90, 25'000, 20'600, 18},
    {100, 50'000, 40'100, 18},
});

constexpr int assumed_compute_capability = 90;

const NvlinkGeneration& generation_of(int compute_capability) {
  const auto* later =
      std::ranges::upper_bound(generations, compute_capability, {}, &NvlinkGeneration::compute_capability);
  return later == generations.begin() ? *later : *(later - 1);
}

/// The generation whose GPUs have as much NVLink as the node's best.
std::optional<int> infer_compute_capability(const NodeGraph& node) {
  std::vector<Speed> totals(node.vertices.size());
  for (const NodeGraph::Edge& edge : node.edges) {
    if (edge.kind != LinkKind::nvlink) continue;
    totals[edge.a] += edge.speed;
    totals[edge.b] += edge.speed;
  }
  const Speed most = *std::max_element(totals.begin(), totals.begin() + node.gpus);
  for (const NvlinkGeneration& generation : generations) {
    if (generation.line_rate * generation.links == most) return generation.compute_capability;
  }
  return std::nullopt;
}

}  // namespace

Speed Machine::speed_of_one_nvlink() const { return generation_of(compute_capability).counted; }

Speed Machine::speed_of(const NodeGraph::Edge& edge) const {
  if (edge.kind == LinkKind::pcie) return edge.speed * 12'000 / 15'750;  // As for 16 lanes of PCIe 3.0.
  if (!is_scale_up(edge.kind)) return edge.speed;
  const NvlinkGeneration& generation = generation_of(compute_capability);
  return edge.speed * generation.counted / generation.line_rate;
}

Machine identify_machine(const Hardware& hardware, const NodeGraph& node, std::vector<std::string>& warnings) {
  const std::optional<int> inferred = infer_compute_capability(node);
  const Machine machine{hardware.compute_capability.value_or(inferred.value_or(assumed_compute_capability)),
                        hardware.cpu_vendor.value_or(CpuVendor::intel), hardware.pcie_switches_per_cpu};
  if (!hardware.compute_capability) {
    warnings.push_back(fmt::format(
        "NCCL's choices depend on the GPU, and the topology has no compute_capability: {:.1f} is {}; add that key, or "
        "--set compute_capability=8.0 for an A100, 9.0 for an H100, 10.0 for a B200",
        machine.compute_capability / 10.0, inferred ? "inferred from the NVLinks" : "assumed"));
  }
  if (!hardware.cpu_vendor) {
    warnings.emplace_back(
        "NCCL's choices depend on the CPU, and the topology has no cpu_vendor: intel is assumed; add "
        "that key, or --set cpu_vendor=intel, amd, arm or power");
  }
  return machine;
}

}  // namespace collsim::nccl
