#include "sim/formats/topologies/open.h"

namespace collsim {

Inspection inspect_topology(const std::string& scenario_or_path, std::span<const Setting> settings) {
  return {load_topology(scenario_or_path, settings)};
}

Topology open_topology(const std::string& scenario_or_path, std::span<const Setting> settings) {
  return inspect_topology(scenario_or_path, settings).topology;
}

}  // namespace collsim
