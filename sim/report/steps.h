// A recording told step by step.
#pragma once

#include <string>
#include <vector>

#include "sim/analysis/recording/recording.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

/// A step ends whenever a transfer on the critical path arrives, and holds all that arrived since the one before.
struct ToldStep {
  Duration end;
  std::string caption;
};

std::vector<ToldStep> steps_of(const Recording& recording);

/// The captions, each with the buffers that it leaves.
std::string report_steps(const Topology& topology, const Result& result, const Recording& recording);

}  // namespace collsim
