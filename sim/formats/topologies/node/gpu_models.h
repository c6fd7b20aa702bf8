// The accelerators that an imported node may have, each with the bundled scenario most like it.
#pragma once

#include <string_view>

#include "sim/core/error.h"

namespace collsim::importing {

struct GpuModel {
  std::string_view name;
  std::string_view scenario;
  int compute_capability = 0;     ///< In tenths; 0 if it is not NVIDIA's.
  int links = 0;                  ///< To other GPUs, where a board has them built in.
  std::string_view pci_devices;   ///< Its PCI device ids.
  std::string_view memory;        ///< Empty if it is the scenario's.
  std::string_view nvlink_speed;  ///< Likewise.
};

/// A scenario's name stands for its GPU.
const GpuModel& gpu_model_named(std::string_view name, const Location& where = {});
/// Null if it is not known.
const GpuModel* find_gpu_model(std::string_view name);
/// For an id such as `0x2330`; null if it is not known.
const GpuModel* gpu_model_with_device(std::string_view pci_device);
/// The commonest of that generation, or of the last before it.
const GpuModel& gpu_model_like(int compute_capability);

}  // namespace collsim::importing
