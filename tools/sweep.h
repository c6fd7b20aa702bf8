// `--vary`, and the options that go with it.
#pragma once

#include <functional>
#include <optional>

#include "sim/analysis/sweep/ranking.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"

namespace collsim {

struct Simulation {
  std::function<Answer()> run;  ///< In the format that the arguments ask for.
  std::optional<Rerun> rerun;
};

/// A command's work, in the stages that a sweep needs apart.
struct Stages {
  std::function<Topology(const Arguments&)> build = read_topology;
  /// Reads the rest of the arguments, and simulates nothing. The topology outlives the simulation.
  std::function<Simulation(const Arguments&, const Topology&)> prepare;
  Timed timed = Timed::collectives;
};

/// Gives `command` the options of a sweep, and an `execute` that does the stages once, or once for each design.
Command with_sweeps(Command command, Stages stages);

}  // namespace collsim
