#include "sim/topology/load.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/constants.h"
#include "sim/topology/document.h"
#include "sim/topology/faults.h"
#include "sim/topology/generated_parts.h"
#include "sim/topology/kinds.h"
#include "sim/topology/library_keys.h"
#include "sim/topology/listed_parts.h"
#include "sim/topology/scenario_files.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

/// A value that `--set` reaches in any file, whether or not the file makes a parameter of it.
struct Property {
  std::string_view name;
  bool is_cost;  ///< Whether files have it under `cost`.
  void (*read)(const yaml::Value&, Topology&);
};

/// `9.0`, as NVIDIA's tables have it, or `90`, as in `sm_90`.
int read_compute_capability(const yaml::Value& value) {
  const double number = parse_positive(value.text(), "the compute capability", value.where());
  const double tenths = number < 30 ? number * 10 : number;
  if (tenths < 30 || tenths >= 200 || std::abs(tenths - std::round(tenths)) > 1e-9) {
    throw InputError{value.where(), fmt::format("'{}' is no compute capability; a V100 has 7.0, an A100 8.0, an H100 "
                                                "9.0 and a B200 10.0",
                                                value.text())};
  }
  return static_cast<int>(std::round(tenths));
}

constexpr std::array<Property, 7> properties{{
    {"routing", false,
     [](const yaml::Value& value, Topology& topology) {
       topology.routing = yaml::read_choice(value, routings, "routing");
     }},
    {"alpha", true, [](const yaml::Value& value, Topology& topology) { topology.cost.alpha = yaml::read_time(value); }},
    {"reduce_rate", true,
     [](const yaml::Value& value, Topology& topology) {
       topology.cost.reduce_rate = same_name(value.text(), "free") ? Bandwidth::infinite() : yaml::read_rate(value);
     }},
    {"gpu_memory", false,
     [](const yaml::Value& value, Topology& topology) {
       topology.gpu_memory = parse_size(value.text(), value.where());
     }},
    {"compute_capability", false,
     [](const yaml::Value& value, Topology& topology) {
       topology.hardware.compute_capability = read_compute_capability(value);
     }},
    {"cpu_vendor", false,
     [](const yaml::Value& value, Topology& topology) {
       topology.hardware.cpu_vendor = yaml::read_choice(value, cpu_vendors, "CPU vendor");
     }},
    {"pcie_switches_per_cpu", false,
     [](const yaml::Value& value, Topology& topology) {
       topology.hardware.pcie_switches_per_cpu = yaml::read_integer(value, 1, 1024, "pcie_switches_per_cpu");
     }},
}};

void read_properties(const yaml::Fields& fields, bool costs, Topology& topology) {
  for (const Property& property : properties) {
    const yaml::Value* value = property.is_cost == costs ? fields.find(property.name) : nullptr;
    if (value != nullptr) property.read(*value, topology);
  }
}

yaml::Value value_of(const Setting& setting, yaml::Reader& reader) {
  return reader.scalar(setting.value, fmt::format("--set {}={}", setting.key, setting.value));
}

bool is_constant(std::string_view key) {
  return std::ranges::any_of(known_constants(), [&](const ConstantInfo& known) { return same_name(known.name, key); });
}

void set_parameter(std::string_view key, yaml::Value value, Parameters& parameters) {
  if (Parameter* parameter = parameters.find(key)) return parameter->value.become(std::move(value));
  if (is_constant(key)) return;
  std::vector<std::string_view> choices = names_in(parameters.all());
  for (const Property& property : properties) {
    if (same_name(property.name, key)) return;
    if (parameters.find(property.name) == nullptr) choices.push_back(property.name);
  }
  refuse_unknown("parameter", key, choices, value.where());
}

/// YAML reads `0: 1`, with its space, as a key and a value. A link may also be a pair, as in `between`.
std::string fault_spec(const yaml::Value& item) {
  if (item.shape == yaml::Shape::list && item.children.size() == 2)
    return fmt::format("{}:{}", item.children[0].text(), item.children[1].text());
  if (item.shape != yaml::Shape::map || item.children.size() != 1) return item.text();
  return fmt::format("{}:{}", *item.children[0].key.text, item.children[0].text());
}

void apply_faults(const yaml::Fields& file, Topology& topology) {
  if (file.items("cut").empty() && file.items("degrade").empty()) return;
  Faults faults{topology};
  for (const yaml::Value& item : file.items("cut")) faults.cut(fault_spec(item), item.where());
  for (const yaml::Value& item : file.items("degrade")) faults.degrade(fault_spec(item), item.where());
}

Topology build(Document document, std::span<const Setting> settings, yaml::Reader& reader) {
  for (const Setting& setting : settings) set_parameter(setting.key, value_of(setting, reader), document.parameters);
  document.parameters.substitute(document.root);
  const yaml::Fields file{document.root,
                          {"name",
                           "description",
                           "extends",
                           "parameters",
                           "ranks",
                           "switches",
                           "devices",
                           "links",
                           "striped",
                           "addresses",
                           "node",
                           "nodes",
                           "rack",
                           "fabric",
                           "cut",
                           "degrade",
                           "cost",
                           "routing",
                           "gpu_memory",
                           "library",
                           "constants",
                           "likely",
                           "compute_capability",
                           "cpu_vendor",
                           "pcie_switches_per_cpu"}};

  Topology topology{.name = file.required("name").text()};
  read_properties(file, false, topology);
  read_library_keys(file, topology);
  if (const yaml::Value* cost = file.find("cost")) read_properties({*cost, {"alpha", "reduce_rate"}}, true, topology);
  for (const Setting& setting : settings) {
    for (const Property& property : properties) {
      if (same_name(property.name, setting.key)) property.read(value_of(setting, reader), topology);
    }
    if (is_constant(setting.key)) set_constant(setting.key, value_of(setting, reader), topology);
  }

  add_generated_parts(file, topology);
  add_listed_parts(file, topology);
  apply_faults(file, topology);
  return topology;
}

}  // namespace

Topology load_topology(const std::string& scenario_or_path, std::span<const Setting> settings) {
  yaml::Reader reader;
  return build(read_document(reader, scenario_or_path), settings, reader);
}

Topology parse_topology(std::string_view text, const std::string& source_name, std::span<const Setting> settings) {
  yaml::Reader reader;
  return build(parse_document(reader, text, source_name), settings, reader);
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
