// A logged run as a request on a topology: what `check` and `calibrate` have in common.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/formats/logs/logged_run.h"
#include "sim/topology/load.h"

namespace collsim::checking {

/// What the user said, beside the logs.
struct Site {
  Topology topology;              ///< With the settings, and without the faults.
  std::vector<Setting> settings;  ///< The user's.
  /// Opens it again with more settings. Throws an InputError if it has no such parameter. Threads may share it.
  std::function<Topology(std::span<const Setting> more)> reopen;
  std::function<void(Topology&)> add_faults = [](Topology&) {};

  std::optional<Collective> collective;  ///< If given, other collectives in the logs are passed over.
  std::optional<LaunchMode> launch;
  /// Its library, version, variables, channels and options apply, and its participants if it has any.
  RunRequest request;
};

struct Trial {
  LoggedRun log;
  std::shared_ptr<const Topology> topology;  ///< With as many nodes as the log has, and with the faults.
  std::vector<Setting> sizing;               ///< The settings that made it so.
  RunRequest request;
  std::vector<Duration> measured;  ///< For each of the request's sizes.
  int nodes = 1;
  bool knows_launch = true;
  std::vector<std::string> notes;  ///< What had to be assumed, each with the option that would settle it.

  int ranks() const;
};

/// Up to `most` of the places from 0 to below `count`, evenly spread, with the first and the last.
std::vector<int> evenly_spread(std::size_t count, std::size_t most);

}  // namespace collsim::checking
