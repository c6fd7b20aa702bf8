#include "sim/report/catalogue.h"

#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/report/records.h"
#include "sim/report/text_table.h"
#include "sim/topology/constants.h"
#include "sim/topology/gpu_figures.h"
#include "sim/topology/kinds.h"
#include "sim/workload/workload_files.h"

namespace collsim {
namespace {

std::string_view collective_of(const Algorithm& algorithm) { return name_of(collective_names, algorithm.collective); }

std::string assumed_text(const ConstantInfo& constant) { return constant_text(constant, constant.assumed); }

std::string description_of(const ScenarioFile& workload) {
  yaml::Reader reader;
  const yaml::Value document = reader.parse(workload.text, std::string{workload.name});
  const yaml::Value* description = document.find("description");
  return description != nullptr ? description->text() : "";
}

Json constants_json(std::span<const ConstantInfo> constants) {
  Json records = Json::array();
  for (const ConstantInfo& constant : constants) {
    records.push_back(
        {{"name", constant.name}, {"default", assumed_text(constant)}, {"description", constant.description}});
  }
  return records;
}

std::string constants_table(std::span<const ConstantInfo> constants) {
  TextTable table{std::vector(3, Align::left)};
  for (const ConstantInfo& constant : constants)
    table.add_row({"", std::string{constant.name}, std::string{constant.description}});
  return table.text();
}

std::string as_json(std::span<const ScenarioInfo> scenarios, std::span<const Algorithm> algorithms,
                    std::optional<Section> only) {
  Json body{{"scenarios", Json::array()}, {"collectives", names_in(collective_names)}, {"algorithms", Json::array()}};
  for (const ScenarioInfo& scenario : scenarios) {
    Json parameters = Json::array();
    for (const ParameterInfo& parameter : scenario.parameters) {
      parameters.push_back(
          {{"name", parameter.name}, {"default", parameter.default_value}, {"description", parameter.description}});
    }
    body["scenarios"].push_back(
        {{"name", scenario.name}, {"description", scenario.description}, {"parameters", parameters}});
  }
  for (const Algorithm& algorithm : algorithms) {
    body["algorithms"].push_back(
        {{"name", algorithm.name}, {"collective", collective_of(algorithm)}, {"description", algorithm.summary}});
  }
  body["libraries"] = names_in(library_names);
  body["constants"] = constants_json(known_constants());
  for (const ScenarioFile& workload : workload_files())
    body["workloads"].push_back({{"name", workload.name}, {"description", description_of(workload)}});
  body["gpu_figures"] = constants_json(known_gpu_figures());
  if (!only) return json_document(body);
  Json part = Json::object();
  for (const auto& entry : body.items()) {
    if (same_name(entry.key(), name_of(section_names, *only))) part[entry.key()] = entry.value();
  }
  return json_document(part);
}

std::string as_csv(std::span<const ScenarioInfo> scenarios, std::span<const Algorithm> algorithms,
                   std::optional<Section> only) {
  Json rows = Json::array();
  const auto add = [&](std::string_view kind, std::string_view name, std::string_view owner,
                       std::string_view default_value, std::string_view description) {
    // A section is named for the kind of its rows, and a scenario's parameters go with it.
    const std::string section = kind == "parameter" ? "scenarios" : fmt::format("{}s", kind);
    if (only && !same_name(section, name_of(section_names, *only))) return;
    rows.push_back(
        {{"kind", kind}, {"name", name}, {"of", owner}, {"default", default_value}, {"description", description}});
  };
  for (const ScenarioInfo& scenario : scenarios) {
    add("scenario", scenario.name, "", "", scenario.description);
    for (const ParameterInfo& parameter : scenario.parameters) {
      add("parameter", parameter.name, scenario.name, parameter.default_value, parameter.description);
    }
  }
  for (const auto& collective : collective_names) add("collective", collective.name, "", "", "");
  for (const Algorithm& algorithm : algorithms) {
    add("algorithm", algorithm.name, collective_of(algorithm), "", algorithm.summary);
  }
  for (const ConstantInfo& constant : known_constants())
    add("constant", constant.name, "", assumed_text(constant), constant.description);
  for (const ScenarioFile& workload : workload_files())
    add("workload", workload.name, "", "", description_of(workload));
  for (const ConstantInfo& figure : known_gpu_figures())
    add("gpu_figure", figure.name, "", assumed_text(figure), figure.description);
  return csv_document(rows);
}

/// Only the parameters' defaults: their descriptions would fill several screens.
std::string scenario_text(const ScenarioInfo& scenario) {
  constexpr std::size_t line_width = 100;
  std::string text = fmt::format("  {}: {}\n", scenario.name, scenario.description);
  std::string line;
  for (const ParameterInfo& parameter : scenario.parameters) {
    const std::string setting = fmt::format("  {}={}", parameter.name, parameter.default_value);
    if (!line.empty() && line.size() + setting.size() > line_width) {
      text += fmt::format("    {}\n", std::exchange(line, {}));
    }
    line += setting;
  }
  return line.empty() ? text : fmt::format("{}    {}\n", text, line);
}

std::string section_text(Section section, std::span<const ScenarioInfo> scenarios,
                         std::span<const Algorithm> algorithms) {
  std::string text;
  TextTable table{std::vector(section == Section::algorithms ? 4 : 3, Align::left)};
  switch (section) {
    case Section::scenarios:
      for (const ScenarioInfo& scenario : scenarios) text += scenario_text(scenario);
      return "Scenarios, with the defaults of their parameters for --set (--format csv describes each)\n" + text;
    case Section::collectives: return fmt::format("Collectives\n  {}\n", fmt::join(names_in(collective_names), "  "));
    case Section::algorithms:
      for (const Algorithm& algorithm : algorithms)
        table.add_row(
            {"", std::string{collective_of(algorithm)}, std::string{algorithm.name}, std::string{algorithm.summary}});
      return "Our algorithms; `compare` shows a library's own\n" + table.text();
    case Section::workloads:
      for (const ScenarioFile& workload : workload_files())
        table.add_row({"", std::string{workload.name}, description_of(workload)});
      return "Workloads, for `plan`\n" + table.text();
    case Section::constants:
      return "The libraries' constants, for --set (`topology --format yaml` shows a machine's)\n" +
             constants_table(known_constants());
    case Section::gpu_figures:
      return "A GPU's figures, for --set in `plan` (`topology --format yaml` shows a machine's)\n" +
             constants_table(known_gpu_figures());
  }
  return text;
}

}  // namespace

std::string report_catalogue(std::span<const ScenarioInfo> scenarios, std::span<const Algorithm> algorithms,
                             Format format, std::optional<Section> only) {
  if (format == Format::json) return as_json(scenarios, algorithms, only);
  if (format == Format::csv) return as_csv(scenarios, algorithms, only);
  std::vector<std::string> texts;
  for (const auto& section : section_names) {
    if (!only || only == section.value) texts.push_back(section_text(section.value, scenarios, algorithms));
  }
  return fmt::to_string(fmt::join(texts, "\n"));
}

}  // namespace collsim
