// Which algorithm, protocol and channels should NCCL use?
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/environment/version.h"
#include "sim/topology/topology.h"

namespace collsim {

/// One collective at one size.
struct TunedCall {
  Result usual;         ///< With NCCL's own choice.
  Result fastest;       ///< The same, if nothing is faster.
  nccl::Choice choice;  ///< The fastest's.
  double margin = 1;    ///< The speed-up that the model's error could explain.
  /// The variables that give the fastest choice, at every size. Empty if NCCL's is kept.
  std::vector<std::string> settings;
  bool needs_plugin = false;  ///< No variable gives a small call as many channels as the fastest has.

  double speedup() const { return usual.time / fastest.time; }
  bool is_changed() const { return speedup() > margin; }
  const Result& advised() const { return is_changed() ? fastest : usual; }
};

struct Tuning {
  std::vector<TunedCall> calls;  ///< By collective, and then in the order of the sizes asked for.
  int nodes = 0;                 ///< These two are of one communicator, as NCCL counts.
  int ranks = 0;
  nccl::Version version;
  nccl::TunerConfig config;  ///< Complete, whatever was searched.
};

/// Searches the request's sizes for each of `collectives`; with none, for all that NCCL has a choice in. Throws an
/// InputError if the library is not NCCL.
Tuning tune(const Topology& topology, const RunRequest& request, std::span<const Collective> collectives = {});

}  // namespace collsim
