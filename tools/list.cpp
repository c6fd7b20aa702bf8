#include <algorithm>

#include "sim/report/catalogue.h"
#include "sim/synthesis/synthesizer.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"

namespace collsim {
namespace {

Answer execute(const Arguments& arguments) {
  std::optional<Section> only;
  if (!arguments.operands.empty()) only = row_named(section_names, arguments.operands.front(), "section", {}).value;
  std::vector<Algorithm> all;
  for (const auto& [name, collective] : collective_names) {
    std::ranges::copy(algorithms_for(collective), std::back_inserter(all));
    if (can_synthesize(collective)) all.push_back({collective, synthesized_name, "made for this graph and size"});
  }
  const std::vector<ScenarioInfo> scenarios = bundled_scenarios();
  return answer_of(arguments, read_format(arguments),
                   [&](Format as) { return report_catalogue(scenarios, all, as, only); });
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .operands = {"[SECTION]"},
      .summary = "Which scenarios, collectives, algorithms and workloads are there?",
      .details =
          "SECTION is scenarios, collectives, algorithms, workloads, constants or gpu-figures (default: all).\n"
          "A scenario is a topology that is built in. --set changes its parameters.",
      .examples = {"collsim list", "collsim list algorithms", "collsim list --format json"},
      .option_groups = {output_options()},
      .execute = execute,
  };
}

}  // namespace collsim
