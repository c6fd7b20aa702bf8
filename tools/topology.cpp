#include <array>
#include <sstream>

#include <spdlog/spdlog.h>

#include "sim/analysis/graphs.h"
#include "sim/core/names.h"
#include "sim/formats/nccl/files.h"
#include "sim/formats/topologies/open.h"
#include "sim/formats/topologies/write_nccl_xml.h"
#include "sim/report/topology_report.h"
#include "sim/topology/write.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"

namespace collsim {
namespace {

template <Format format>
std::string summary(const Inspection& read) {
  return report_topology(read.topology, read.findings, format);
}

/// A whole graph has no room for the findings, so it gets warnings.
template <auto write>
std::string graph(const Inspection& read) {
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // Or running out of memory would cut the text short in silence.
  write(read.topology, text);
  if (!read.findings.missing.empty())
    spdlog::warn("these only stand in for figures that the file lacks: {}", describe(read.findings.missing));
  if (!read.findings.assumed.empty()) spdlog::warn("these are assumed: {}", describe(read.findings.assumed));
  return std::move(text).str();
}

/// The YAML outlives its warnings, so it repeats the gravest.
std::string explicit_form(const Inspection& read) {
  std::string comments;
  for (const Gap& gap : read.findings.missing)
    comments += "# Not in the source, and only a stand-in: " + gap.what + '\n';
  return comments + graph<write_yaml>(read);
}

template <std::string (*print)(const Inspection&)>
Answer inspected(const Arguments& arguments) {
  for (const Option& option : {env_option, version_option}) {
    if (arguments.has(option)) spdlog::warn("--{} counts only for --format nccl-graph", option.name);
  }
  const std::string& name = arguments.operands.front();
  Inspection read = inspect_topology(name, read_settings(arguments), arguments.caller.held->topology(name));
  apply_faults(arguments, read.topology);
  Answer answer{print(read)};
  if (arguments.caller.wants_json) answer.json = summary<Format::json>(read);
  return answer;
}

/// The search goes by every speed, so here none may be missing.
Answer channels(const Arguments& arguments) {
  return graph_xml(nccl_graphs(read_topology(arguments), read_library_options(arguments, LibraryName::nccl)));
}

constexpr auto printers = std::to_array<Named<Answer (*)(const Arguments&)>>({
    {"table", inspected<summary<Format::table>>},
    {"json", inspected<summary<Format::json>>},
    {"csv", inspected<summary<Format::csv>>},
    {"yaml", inspected<explicit_form>},
    {"dot", inspected<graph<write_dot>>},
    {"nccl-xml", inspected<graph<write_nccl_xml>>},
    {"nccl-graph", channels},
});

constexpr Option topology_format_option{format_option.name, format_option.value_name,
                                        "table (default), json or csv for a summary; yaml or dot for the whole graph; "
                                        "nccl-xml for a node; nccl-graph for its channels"};

Answer execute(const Arguments& arguments) {
  const Value format = arguments.one(topology_format_option).value_or(Value{"table"});
  return row_named(printers, format.text, "format", format.where).value(arguments);
}

}  // namespace

Command topology_command() {
  return {
      .name = "topology",
      .operands = {"TOPOLOGY"},
      .summary = "What is in this topology?",
      .details =
          "TOPOLOGY is a scenario from `collsim list`, a YAML file, NCCL's topology XML, the output of `nvidia-smi "
          "topo -m`, `npu-smi info -t topo` or `ibnetdiscover`, Slurm's topology.conf, or a network of ASTRA-sim or "
          "SimAI. The summary says what such a file lacks, and what in it is odd. The yaml format loads back; dot is "
          "for Graphviz.",
      .examples = {"collsim topology superpod-h100", "collsim topology ascend-910b --cut 2:3 --format yaml",
                   "collsim topology dgx-h100 --format dot"},
      .option_groups = {topology_options(),
                        {"NCCL's channels", {version_option, env_option}},
                        output_options(topology_format_option)},
      .execute = execute,
  };
}

}  // namespace collsim
