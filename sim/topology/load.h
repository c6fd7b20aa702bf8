// Turns a bundled scenario or a YAML file into a topology. Bad input gets an InputError.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/topology/setting.h"
#include "sim/topology/topology.h"

namespace collsim {

/// A bundled scenario's name wins over a file of that name, which `./name` reaches.
Topology load_topology(const std::string& scenario_or_path, std::span<const Setting> settings = {});

/// `source_name` stands in error messages, and `extends` looks for files beside it.
Topology parse_topology(std::string_view text, const std::string& source_name, std::span<const Setting> settings = {});

struct ParameterInfo {
  std::string name;
  std::string default_value;  ///< As written; `$other` if it follows another parameter.
  std::string description;
};

struct ScenarioInfo {
  std::string name;
  std::string description;  ///< One line.
  std::vector<ParameterInfo> parameters;
};

/// In order of name.
std::vector<ScenarioInfo> bundled_scenarios();

}  // namespace collsim
