// Opens whatever a command takes as TOPOLOGY: a scenario, our YAML, or another tool's file, known by its content.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "sim/topology/findings.h"
#include "sim/topology/load.h"

namespace collsim {

namespace yaml {
struct Value;
}

struct Inspection {
  Topology topology;  ///< With a stand-in for each figure that is missing.
  Findings findings;
};

/// For showing what a file holds. A `tree` that was built in code stands in for the file, which then is only a name.
Inspection inspect_topology(const std::string& scenario_or_path, std::span<const Setting> settings = {},
                            const yaml::Value* tree = nullptr);

/// For simulating. Refuses a file that lacks a figure, naming the `--set` that supplies it, and logs a warning of
/// those that are assumed.
Topology open_topology(const std::string& scenario_or_path, std::span<const Setting> settings = {},
                       const yaml::Value* tree = nullptr);

/// The same, for opening one again and again with other settings. It reads the file once, as that may be a pipe, and
/// warns of each assumption once. Threads may share it.
std::function<Topology(std::span<const Setting>)> topology_opener(const std::string& scenario_or_path,
                                                                  const yaml::Value* tree = nullptr);

}  // namespace collsim
