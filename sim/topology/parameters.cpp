#include "sim/topology/parameters.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "sim/core/names.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

bool is_reference(const yaml::Value& value) {
  return value.shape == yaml::Shape::plain_scalar && value.text().starts_with('$');
}

/// `name: value`, or `name: {default: value, description: text}`.
Parameter read_parameter(const yaml::Value& entry) {
  Parameter parameter{*entry.key.text, entry};
  if (entry.shape == yaml::Shape::map) {
    const yaml::Fields fields{entry, {"default", "description"}};
    parameter.value.become(fields.required("default"));
    if (const yaml::Value* description = fields.find("description")) parameter.description = description->text();
  }
  if (!parameter.value.is_scalar()) {
    throw InputError{entry.key.where(), fmt::format("parameter '{}' needs a single value", parameter.name)};
  }
  return parameter;
}

}  // namespace

void Parameters::declare(std::span<const yaml::Value> entries, const yaml::Value& root) {
  for (const yaml::Value& entry : entries) {
    Parameter parameter = read_parameter(entry);
    if (Parameter* inherited = find(parameter.name)) {
      inherited->value = std::move(parameter.value);
      if (!parameter.description.empty()) inherited->description = std::move(parameter.description);
    } else {
      parameters_.push_back(std::move(parameter));
    }
  }

  std::vector<bool> used(parameters_.size());
  mark_used(root, used);
  std::vector<Parameter> kept;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) kept.push_back(std::move(parameters_[i]));
  }
  parameters_ = std::move(kept);

  for (const yaml::Value& entry : entries) {
    if (find(*entry.key.text) != nullptr) continue;
    const std::string others = fmt::format(", or choose one of: {}", fmt::join(names_in(parameters_), ", "));
    throw InputError{entry.key.where(), fmt::format("parameter '{0}' is never used; write ${0} where it belongs{1}",
                                                    *entry.key.text, parameters_.empty() ? "" : others)};
  }
}

Parameter* Parameters::find(std::string_view name) {
  const auto found = std::ranges::find_if(parameters_, [&](const Parameter& p) { return same_name(p.name, name); });
  return found == parameters_.end() ? nullptr : &*found;
}

void Parameters::substitute(yaml::Value& value) {
  for (yaml::Value& child : value.children) substitute(child);
  if (is_reference(value)) value.become(chain_from(value).back()->value);
}

std::vector<const Parameter*> Parameters::chain_from(const yaml::Value& value) {
  std::vector<const Parameter*> chain;
  for (const yaml::Value* next = &value; is_reference(*next); next = &chain.back()->value) {
    const Parameter& parameter = row_named(parameters_, next->text().substr(1), "parameter", next->where());
    if (std::ranges::count(chain, &parameter) > 0) {
      throw InputError{next->where(), fmt::format("parameter '{}' is defined by itself", parameter.name)};
    }
    chain.push_back(&parameter);
  }
  return chain;
}

void Parameters::mark_used(const yaml::Value& value, std::vector<bool>& used) {
  for (const yaml::Value& child : value.children) mark_used(child, used);
  for (const Parameter* parameter : chain_from(value)) used[parameter - parameters_.data()] = true;
}

}  // namespace collsim
