#include "sim/topology/blueprint.h"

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
#include "sim/topology/gpu_figures.h"
#include "sim/topology/kinds.h"
#include "sim/topology/library_keys.h"
#include "sim/topology/listed_parts.h"
#include "sim/topology/node.h"
#include "sim/topology/unknown_parameter.h"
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

bool is_among(std::span<const ConstantInfo> table, std::string_view key) {
  return std::ranges::any_of(table, [&](const ConstantInfo& known) { return same_name(known.name, key); });
}

void set_parameter(std::string_view key, yaml::Value value, std::span<const std::string_view> other_keys,
                   Parameters& parameters) {
  if (Parameter* parameter = parameters.find(key)) return parameter->value.become(std::move(value));
  if (is_among(known_constants(), key) || is_among(known_gpu_figures(), key)) return;
  std::vector<std::string_view> choices{other_keys.begin(), other_keys.end()};
  const auto offer = [&](std::string_view name) {
    if (std::ranges::count(choices, name) == 0) choices.push_back(name);
  };
  for (const Parameter& parameter : parameters.all()) offer(parameter.name);
  for (const Property& property : properties) offer(property.name);
  if (std::ranges::any_of(choices, [&](std::string_view choice) { return same_name(choice, key); })) return;
  try {
    refuse_unknown("parameter", key, choices, value.where());
  } catch (const InputError& refusal) {
    throw UnknownParameter{refusal.what()};
  }
}

/// YAML reads `0: 1`, with its space, as a key and a value. A link may also be a pair, as in `between`.
std::string fault_spec(const yaml::Value& item) {
  if (item.shape == yaml::Shape::list && item.children.size() == 2)
    return fmt::format("{}:{}", item.children[0].text(), item.children[1].text());
  if (item.shape != yaml::Shape::map || item.children.size() != 1) return item.text();
  return fmt::format("{}:{}", *item.children[0].key.text, item.children[0].text());
}

void apply_faults(const yaml::Fields& file, Topology& topology) {
  const auto lists = {"cut", "degrade", "late", "slow"};
  if (std::ranges::all_of(lists, [&](std::string_view key) { return file.items(key).empty(); })) return;
  Faults faults{topology};
  for (const yaml::Value& item : file.items("cut")) faults.cut(fault_spec(item), item.where());
  for (const yaml::Value& item : file.items("degrade")) faults.degrade(fault_spec(item), item.where());
  for (const yaml::Value& item : file.items("late")) faults.make_late(item.text(), item.where());
  for (const yaml::Value& item : file.items("slow")) faults.make_slow(item.text(), item.where());
}

yaml::Fields fields_of(const Document& document) {
  const std::initializer_list<std::string_view> keys = {"name",       "description",
                                                        "extends",    "parameters",
                                                        "ranks",      "switches",
                                                        "devices",    "links",
                                                        "striped",    "addresses",
                                                        "node",       "nodes",
                                                        "rack",       "fabric",
                                                        "cut",        "degrade",
                                                        "late",       "slow",
                                                        "cost",       "routing",
                                                        "gpu_memory", "library",
                                                        "constants",  "gpu",
                                                        "likely",     "compute_capability",
                                                        "cpu_vendor", "pcie_switches_per_cpu"};
  for (const Parameter& parameter : document.parameters.all()) {
    const yaml::Value* entry = document.root.find(parameter.name);
    if (entry == nullptr || std::ranges::any_of(keys, [&](auto key) { return same_name(key, parameter.name); }))
      continue;
    throw InputError{entry->key.where(),
                     fmt::format("'{}' is a parameter; put it under 'parameters:'", parameter.name)};
  }
  return {document.root, keys};
}

/// A file in the explicit form is a node as it stands.
Topology as_node(Topology whole, const Location& where) {
  constexpr std::string_view prefix = "node0/";
  for (Device& device : whole.devices) {
    if (device.kind == DeviceKind::network_switch || device.node.value_or(0) != 0) {
      throw InputError{where,
                       fmt::format("this is more than one node, as it has '{}'; give a single machine", device.name)};
    }
    if (device.name.starts_with(prefix)) device.name.erase(0, prefix.size());
  }
  return whole;
}

Document document_of(const Blueprint::Source& source, yaml::Reader& reader) {
  if (source.tree != nullptr) return adopt_document(reader, *source.tree, source.name);
  return source.text ? parse_document(reader, *source.text, source.name) : read_document(reader, source.name);
}

}  // namespace

Blueprint::Blueprint(const Source& source, std::span<const Setting> settings,
                     std::span<const std::string_view> other_keys)
    : document_{document_of(source, reader_)} {
  for (const Setting& setting : settings) {
    set_parameter(setting.key, value_of(setting, reader_), other_keys, document_.parameters);
  }
  document_.parameters.substitute(document_.root);
  const yaml::Fields file = fields_of(document_);

  blank_.name = file.required("name").text();
  read_properties(file, false, blank_);
  read_library_keys(file, blank_);
  if (const yaml::Value* cost = file.find("cost")) read_properties({*cost, {"alpha", "reduce_rate"}}, true, blank_);
  for (const Setting& setting : settings) {
    for (const Property& property : properties) {
      if (same_name(property.name, setting.key)) property.read(value_of(setting, reader_), blank_);
    }
    if (is_among(known_constants(), setting.key)) set_constant(setting.key, value_of(setting, reader_), blank_);
    if (is_among(known_gpu_figures(), setting.key)) set_gpu_figure(setting.key, value_of(setting, reader_), blank_);
  }
}

std::optional<yaml::Value> Blueprint::parameter(std::string_view name) {
  const Parameter* parameter = document_.parameters.find(name);
  if (parameter == nullptr) return std::nullopt;
  yaml::Value value = parameter->value;
  document_.parameters.substitute(value);
  return value;
}

Topology Blueprint::node() const {
  const yaml::Fields file = fields_of(document_);
  const yaml::Value* description = file.find("node");
  const auto lists = {"devices", "switches", "links", "cut", "degrade"};
  const bool lists_more = std::ranges::any_of(lists, [&](std::string_view key) { return !file.items(key).empty(); });
  return description == nullptr || lists_more ? as_node(build(), file.where()) : read_node(*description);
}

Rack Blueprint::rack() const { return read_rack(fields_of(document_).find("rack")); }

Topology Blueprint::build() const {
  const yaml::Fields file = fields_of(document_);
  Topology topology = blank_;
  add_generated_parts(file, topology);
  add_listed_parts(file, topology);
  apply_faults(file, topology);
  return topology;
}

void Blueprint::add_nodes(const Topology& node, std::span<const DeviceId> ports, Topology& topology) const {
  add_generated_parts(fields_of(document_), node, ports, topology);
}

}  // namespace collsim
