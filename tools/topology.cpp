#include <array>
#include <sstream>

#include "sim/core/names.h"
#include "sim/report/topology_report.h"
#include "sim/topology/write.h"
#include "tools/command.h"
#include "tools/options.h"

namespace collsim {
namespace {

template <Format format>
std::string summary(const Topology& topology) {
  return report_topology(topology, format);
}

template <auto write>
std::string graph(const Topology& topology) {
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // Or running out of memory would cut the text short in silence.
  write(topology, text);
  return std::move(text).str();
}

constexpr std::array<Named<std::string (*)(const Topology&)>, 5> printers{{{"table", summary<Format::table>},
                                                                           {"json", summary<Format::json>},
                                                                           {"csv", summary<Format::csv>},
                                                                           {"yaml", graph<write_yaml>},
                                                                           {"dot", graph<write_dot>}}};

constexpr Option topology_format_option{format_option.name, format_option.value_name,
                                        "table (default), json or csv for a summary; yaml or dot for the whole graph"};

std::string execute(const Arguments& arguments) {
  const Value format = arguments.one(topology_format_option).value_or(Value{"table"});
  const auto print = row_named(printers, format.text, "format", format.where).value;
  return print(read_topology(arguments));
}

}  // namespace

Command topology_command() {
  return {
      .name = "topology",
      .operands = {"TOPOLOGY"},
      .summary = "What is in this topology?",
      .details =
          "TOPOLOGY is a scenario from `collsim list`, or a YAML file. The yaml format loads back; dot is for "
          "Graphviz.",
      .examples = {"collsim topology superpod-h100", "collsim topology ascend-910b --cut 2:3 --format yaml",
                   "collsim topology dgx-h100 --format dot"},
      .option_groups = {topology_options(), output_options(topology_format_option)},
      .execute = execute,
  };
}

}  // namespace collsim
