#include "sim/formats/topologies/node/gpu_models.h"

#include <algorithm>
#include <array>

#include "sim/core/names.h"
#include "sim/formats/text.h"

namespace collsim::importing {
namespace {

/// By generation, each led by its commonest model. The figures are nominal, and the ids are from pci.ids.
constexpr auto models = std::to_array<GpuModel>({
    {"p100", "dgx1-v100", 60, 4, "0x15f9", "16GB", "20GB/s"},
    {"v100", "dgx1-v100", 70, 6, "0x1db0 0x1db1 0x1db5 0x1db8"},
    {"v100-pcie", "dgx1-v100", 70, 0, "0x1db4 0x1db6 0x1df6"},
    {"t4", "dgx1-v100", 75, 0, "0x1eb8", "16GB"},
    {"a100", "dgx-a100", 80, 12, "0x20b2"},
    {"a100-40gb", "dgx-a100", 80, 12, "0x20b0", "40GB"},
    {"a100-pcie", "dgx-a100", 80, 0, "0x20b5 0x20f1 0x20f5"},
    {"a800", "dgx-a100", 80, 8, "0x20f3"},
    {"a30", "dgx-a100", 80, 0, "0x20b7", "24GB"},
    {"a40", "dgx-a100", 86, 0, "0x2235 0x2230", "48GB", "14.062GB/s"},
    {"a10", "dgx-a100", 86, 0, "0x2236 0x2237", "24GB", "14.062GB/s"},
    {"rtx3090", "dgx-a100", 86, 0, "0x2204", "24GB", "14.062GB/s"},
    {"l40s", "dgx-a100", 89, 0, "0x26b5 0x26b9", "48GB"},
    {"l4", "dgx-a100", 89, 0, "0x27b8", "24GB"},
    {"rtx4090", "dgx-a100", 89, 0, "0x2684", "24GB"},
    {"h100", "dgx-h100", 90, 18, "0x2330"},
    {"h100-pcie", "dgx-h100", 90, 0, "0x2321 0x2322 0x2331"},
    {"h800", "dgx-h100", 90, 8, "0x2324"},
    {"h20", "dgx-h100", 90, 18, "0x2329", "96GB"},
    {"h200", "dgx-h200", 90, 18, "0x2335"},
    {"b200", "dgx-b200", 100, 18, "0x2901"},
    {"gb200", "gb200-nvl72", 100, 18, "0x2941"},
    {"rtx5090", "dgx-b200", 120, 0, "0x2b85", "32GB"},
    {"mi300x", "mi300x", 0, 7, "0x74a1"},
    {"910b", "ascend-910b", 0, 7},
});

}  // namespace

const GpuModel* find_gpu_model(std::string_view name) {
  const auto* found = std::ranges::find_if(models, [&](const GpuModel& model) {
    return same_name(model.name, name) || (same_name(model.scenario, name) && model.memory.empty());
  });
  return found == models.end() ? nullptr : found;
}

const GpuModel& gpu_model_named(std::string_view name, const Location& where) {
  if (const GpuModel* model = find_gpu_model(name)) return *model;
  refuse_unknown("GPU model", name, names_in(models), where);
}

const GpuModel* gpu_model_with_device(std::string_view pci_device) {
  for (const GpuModel& model : models) {
    for (const std::string_view device : words_of(model.pci_devices)) {
      if (same_name(device, pci_device)) return &model;
    }
  }
  return nullptr;
}

const GpuModel& gpu_model_like(int compute_capability) {
  const GpuModel* best = &models.front();
  for (const GpuModel& model : models) {
    if (model.compute_capability <= compute_capability && model.compute_capability > best->compute_capability)
      best = &model;
  }
  return *best;
}

}  // namespace collsim::importing
