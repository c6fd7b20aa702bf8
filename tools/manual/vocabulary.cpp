#include "tools/manual/vocabulary.h"

#include <algorithm>
#include <set>
#include <string>

#include "sim/algorithms/registry.h"
#include "sim/core/names.h"
#include "sim/libraries/library.h"
#include "sim/report/catalogue.h"
#include "sim/topology/constants.h"
#include "sim/topology/kinds.h"
#include "sim/topology/scenario_files.h"
#include "sim/workload/workload_files.h"

namespace collsim::manual {
namespace {

using Names = std::vector<std::string_view>;

/// For options whose choices differ from command to command, and are told only by the help.
Names named_in(std::string_view help, Names candidates) {
  std::erase_if(candidates, [&](std::string_view name) {
    const std::size_t start = help.find(name);
    return start == std::string_view::npos || (start > 0 && help[start - 1] != ' ');
  });
  return candidates;
}

Names algorithm_names(const Option& option) {
  std::set<std::string_view> names;
  for (const Algorithm& algorithm : algorithms()) names.insert(algorithm.name);
  for (const std::string_view name : named_in(option.help, {"auto", "fastest"})) names.insert(name);
  return {names.begin(), names.end()};
}

}  // namespace

Choices choices_for_operand(std::string_view operand) {
  if (operand == "TOPOLOGY") return {names_in(scenario_files()), true};
  if (operand == "WORKLOAD") return {names_in(workload_files()), true};
  if (operand == "[SECTION]") return {names_in(section_names)};
  return {.takes_paths = true};
}

Choices choices_for(const Option& option) {
  if (option.name == "algorithm") return {algorithm_names(option)};
  if (option.name == "collective") return {names_in(collective_names)};
  if (option.name == "constant") return {names_in(known_constants())};
  if (option.name == "launch") return {names_in(launch_modes)};
  if (option.name == "library") return {names_in(library_names)};
  if (option.name == "placement") return {{"packed", "spread", "random"}, true};
  if (option.name == "slurm") return {{"submit", "script", "merge"}};
  if (option.name == "format") {
    return {named_in(option.help, {"table", "json", "csv", "html", "perfetto", "nccl-tests", "xml", "yaml", "dot",
                                   "nccl-xml", "nccl-graph"})};
  }
  return {.takes_paths = option.value_name == "FILE" || option.value_name == "FOLDER"};
}

}  // namespace collsim::manual
