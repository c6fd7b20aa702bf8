// Measured times, with the request that should predict them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/study.h"

namespace collsim {

/// The library is set up once, so that trying other constants costs only the simulations. One thread at a time.
class Curve {
 public:
  /// `measured` has a time for each of the request's sizes.
  Curve(Topology topology, RunRequest request, std::vector<Duration> measured);
  Curve(const Curve&) = delete;
  Curve& operator=(const Curve&) = delete;

  const Topology& topology() const { return topology_; }
  const RunRequest& request() const { return request_; }
  std::span<const Duration> measured() const { return measured_; }
  Span span() const;

  void set_constant(const std::string& name, double value) { topology_.constants[name].value = value; }
  /// The places of all its sizes.
  std::vector<int> all_points() const;
  /// Rough times at some of its sizes, given by their places.
  std::vector<Duration> estimate(std::span<const int> points) const;
  /// Of those times: log(estimated / measured).
  std::vector<double> errors_at(std::span<const int> points) const;
  std::vector<Result> predict() const;

  double weight = 1;  ///< Of each point, in a fit.
  /// The points that each constant moved when it was last tried. Most move few, so later fits need not try them all.
  std::map<std::string, std::vector<int>> points_moved_by;

 private:
  Topology topology_;
  RunRequest request_;
  std::vector<Duration> measured_;
  Network network_;
  Study study_;
};

}  // namespace collsim
