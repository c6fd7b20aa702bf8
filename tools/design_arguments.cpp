#include "tools/design_arguments.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/analysis/sweep/sweep.h"
#include "sim/core/names.h"

namespace collsim {
namespace {

/// None is also the name of a parameter, as `ranks` is.
constexpr auto variable_options = std::to_array<std::string_view>(
    {"algorithm", "channels", "collective", "launch", "library", "library-version", "placement", "seed"});

const Option* variable_option(const Command& command, std::string_view key) {
  for (const OptionGroup& group : command.option_groups) {
    for (const Option& option : group.options) {
      if (same_name(option.name, key) && std::ranges::count(variable_options, option.name) > 0) return &option;
    }
  }
  return nullptr;
}

}  // namespace

Arguments arguments_for(const Design& design, const Command& command, Arguments common) {
  for (const auto& [key, value] : design) {
    if (is_machine_key(key)) {
      common.operands.front() = value;
    } else if (common.operands.size() > 1 && same_name(key, command.operands[1])) {
      common.operands[1] = value;
    } else if (const Option* option = variable_option(command, key)) {
      common.options.erase(std::string{option->name});
      common.options.emplace(option->name, Value{value, {"--vary " + key}});
    } else {
      common.options.emplace("set", Value{fmt::format("{}={}", key, value), {"--vary"}});
    }
  }
  return common;
}

std::vector<std::string> words_of(const Command& command, const Arguments& arguments) {
  std::vector<std::string> words{std::string{command.name}};
  for (const auto& [name, value] : arguments.options)
    words.push_back(value.text.empty() ? "--" + name : fmt::format("--{}={}", name, value.text));
  words.emplace_back("--");
  words.insert(words.end(), arguments.operands.begin(), arguments.operands.end());
  return words;
}

Inputs inputs_of(const Command& command, const Arguments& common, const Designs& designs) {
  std::vector<std::string> names = common.operands;
  for (const auto& [option, value] : common.options) {
    names.push_back(value.text);
    names.push_back(value.text.substr(value.text.find('=') + 1));  // As in --env NCCL_GRAPH_FILE=graph.xml.
  }
  for (const Variation& variation : designs.variations())
    names.insert(names.end(), variation.values.begin(), variation.values.end());

  Inputs inputs;
  if (!common.caller.program.empty()) inputs.add_file(common.caller.program);
  for (const std::string& word : words_of(command, common)) inputs.add_text(word);
  for (const std::string& name : names) inputs.add_files_named(name);
  return inputs;
}

}  // namespace collsim
