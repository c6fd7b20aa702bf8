#include "sim/topology/load.h"

#include <utility>

#include "sim/topology/blueprint.h"
#include "sim/topology/document.h"
#include "sim/topology/scenario_files.h"

namespace collsim {

Topology load_topology(const std::string& scenario_or_path, std::span<const Setting> settings) {
  return Blueprint{{scenario_or_path}, settings}.build();
}

Topology parse_topology(std::string_view text, const std::string& source_name, std::span<const Setting> settings) {
  return Blueprint{{source_name, text}, settings}.build();
}

std::vector<ScenarioInfo> bundled_scenarios() {
  std::vector<ScenarioInfo> scenarios;
  for (const ScenarioFile& file : scenario_files()) {
    yaml::Reader reader;
    ScenarioInfo scenario{std::string{file.name}};
    const Document document = read_document(reader, scenario.name);
    if (const yaml::Value* description = document.root.find("description")) scenario.description = description->text();
    for (const Parameter& parameter : document.parameters.all()) {
      scenario.parameters.push_back({parameter.name, parameter.value.text(), parameter.description});
    }
    scenarios.push_back(std::move(scenario));
  }
  return scenarios;
}

}  // namespace collsim
