#include "tools/command.h"

#include <fmt/core.h>

namespace collsim {

std::string spelling_of(const Option& option) {
  return option.letter == 0 ? fmt::format("--{}", option.name) : fmt::format("-{}", option.letter);
}

void Arguments::add(const Option& option, std::string text) {
  const Location where{spelling_of(option)};
  if (has(option) && !option.repeatable) throw InputError{where, "this option is given more than once"};
  options.emplace(option.name, Value{std::move(text), where});
}

std::optional<Value> Arguments::one(const Option& option) const {
  const auto [entry, end] = options.equal_range(option.name);
  return entry == end ? std::nullopt : std::optional{entry->second};
}

std::vector<Value> Arguments::all(const Option& option) const {
  std::vector<Value> values;
  for (auto [entry, end] = options.equal_range(option.name); entry != end; ++entry) values.push_back(entry->second);
  return values;
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options;
  for (const OptionGroup& group : command.option_groups) {
    options.insert(options.end(), group.options.begin(), group.options.end());
  }
  options.push_back(help_option);
  return options;
}

}  // namespace collsim
