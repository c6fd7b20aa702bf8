// What is the best schedule for this graph?
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

struct SynthesisResult {
  Result result;
  std::string schedule;  ///< In a few words, such as "18 packed trees, in 4 steps".
};

enum class KeptFor : std::uint8_t {
  nothing,
  our_format,
  runtime,  ///< One that makes its own pipeline, and needs a power of two of slots: MSCCL.
};

/// The schedule for a file. It is the fastest at the largest size, of those that such a file can hold.
struct KeptSchedule {
  StoredSchedule stored;
  std::string description;
  Bytes size;
  std::optional<Duration> time;  ///< Unless the runtime is to make the pipeline.
  /// Otherwise, the shares by which the load on the busiest link exceeds the bound, and what it was before rounding.
  double over_bound = 0;
  double rounding_loss = 0;
  /// What `run` gives for the runtime's file, if whoever wrote that has read it back.
  std::optional<Duration> read_back;
};

struct Synthesis {
  std::vector<SynthesisResult> results;  ///< For each size, in the order asked for.
  std::optional<KeptSchedule> kept;
};

/// Every schedule that it speaks of has passed the verifier.
Synthesis synthesize(const Topology& topology, const RunRequest& request, KeptFor kept_for = KeptFor::nothing);

}  // namespace collsim
