// The events of a PyTorch profiler (Kineto) trace that bear on the GPU.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/traces/rank_trace.h"

namespace collsim::traces {

/// Times are in microseconds, from any origin.
struct ProfileEvent {
  double start = 0;
  double end = 0;
  std::int64_t correlation = 0;  ///< Ties a kernel to its launch, and rises with each call of the runtime. 0 if absent.
  std::int64_t external_id = 0;  ///< Ties a kernel to the operator that launched it. 0 if absent.
  Operation operation;
};

struct Profile {
  RankTrace trace;  ///< With no operations yet.
  std::vector<ProfileEvent> on_gpu;
  std::vector<ProfileEvent> records;      ///< `record_param_comms` on the CPU, where it describes a call.
  std::vector<ProfileEvent> annotations;  ///< Such as `nccl:all_reduce`, where it has the shapes of its inputs.
  std::vector<std::pair<std::int64_t, double>> launches;  ///< The correlation and the time of each.
  std::vector<std::int64_t> waits;  ///< The correlation of each call that makes a stream or the host wait.
};

bool starts_like_json(std::string_view head);

/// Holds one event of the file in memory at a time, unless the file is in UTF-16.
Profile read_profile(const std::string& path);

}  // namespace collsim::traces
