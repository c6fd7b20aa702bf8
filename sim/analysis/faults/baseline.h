// The healthy machine's run, and what becomes of it after a failure.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/contender.h"
#include "sim/analysis/faults/failure.h"
#include "sim/analysis/faults/footprint.h"
#include "sim/schedule/census.h"

namespace collsim {

struct Aftermath {
  /// With the algorithm chosen again, as `run` gives it. Nothing if the collective can't run.
  std::optional<Result> result;
  /// Of the healthy machine's schedule. Nothing if that can't run, as when it needs a switch that sums.
  std::optional<Duration> rerouted;
  std::vector<Rank> stranded;  ///< Those cut off from the most of their group.
  std::string obstacle;        ///< Why there is no result.
};

/// Threads may share one. The topology must outlive it.
class Baseline {
 public:
  /// The request has one size. Throws an InputError if the healthy machine can't meet it.
  Baseline(const Topology& topology, RunRequest request);

  const Topology& topology() const { return network_.topology(); }
  const SimulationOptions& options() const { return request_.options; }
  const Result& result() const { return result_; }
  /// Whether the algorithm is chosen by simulating several.
  bool is_raced() const { return is_raced_; }
  std::int64_t distinct_transfers() const { return census_of(schedule_).distinct; }
  Footprint footprint() const { return footprint_of(network_, schedule_, options().seed); }

  Aftermath simulate(const Failure& failure) const;
  /// The footprints of the two schedules that `simulate` would time, if there is no race. Nothing if one can't run.
  std::optional<Colour> footprints_after(const Failure& failure) const;

 private:
  std::optional<Duration> time_rerouted(const Network& network) const;
  std::vector<Rank> stranded_on(const Network& network) const;

  Result result_;
  RunRequest request_;
  Network network_;
  Study study_;  // The schedule's carriers refer to its sessions.
  std::vector<std::unique_ptr<Contender>> contenders_;
  bool is_raced_ = false;
  Schedule schedule_;
};

}  // namespace collsim
