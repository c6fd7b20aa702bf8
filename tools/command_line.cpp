#include "tools/command_line.h"

#include <sstream>

#include <boost/program_options.hpp>
#include <fmt/format.h>

#include "sim/core/names.h"
#include "tools/slips.h"

namespace collsim {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 100;

void declare(const Option& option, po::options_description& description) {
  const std::string names =
      option.letter == 0 ? std::string{option.name} : fmt::format("{},{}", option.name, option.letter);
  const std::string help{option.help};
  if (option.value_name.empty()) {
    description.add_options()(names.c_str(), help.c_str());
  } else {
    description.add_options()(names.c_str(), po::value<std::string>()->value_name(std::string{option.value_name}),
                              help.c_str());
  }
}

po::options_description describe(const Command& command) {
  po::options_description whole{help_width};
  declare(help_option, whole);
  for (const OptionGroup& group : command.option_groups) {
    po::options_description part{std::string{group.title}, help_width};
    for (const Option& option : group.options) declare(option, part);
    whole.add(part);
  }
  return whole;
}

std::string usage(const Command& command) {
  std::vector<std::string_view> words{command.name};
  if (!command.is_program) words.insert(words.begin(), "collsim");
  words.insert(words.end(), command.operands.begin(), command.operands.end());
  return fmt::format("{} [OPTIONS]", fmt::join(words, " "));
}

std::vector<po::option> tokenise(const Command& command, const std::vector<std::string>& words,
                                 std::span<const Command> all) {
  // A prefix that is unique today would break a script when an option is added.
  constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser{words}.options(describe(command)).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string given = error.get_option_name();
    if (const std::string advice = advice_on_option(given, command, all); !advice.empty())
      throw InputError{{std::string{command.name}}, fmt::format("unknown option '{}'{}", given, advice)};
    std::vector<std::string> spellings;
    for (const Option& option : options_of(command)) spellings.push_back(spelling_of(option));
    const std::vector<std::string_view> choices(spellings.begin(), spellings.end());
    refuse_unknown("option", given, choices, {std::string{command.name}});
  } catch (const po::error& error) {
    throw InputError{{std::string{command.name}}, error.what()};
  }
}

/// `before` has, for each operand, the option's value that it follows.
void check_operands(const Command& command, const Arguments& arguments,
                    const std::vector<std::optional<Value>>& before) {
  const std::vector<std::string>& operands = arguments.operands;
  const std::string_view last = command.operands.empty() ? "" : command.operands.back();
  const std::size_t most = command.operands.size();
  const std::string form = fmt::format("; write: {}, such as: {}", usage(command), command.examples.front());
  if (operands.size() < most - (last.starts_with('[') ? 1 : 0))
    throw InputError{fmt::format("{} is missing{}", command.operands[operands.size()], form)};
  if (operands.size() <= most || last.ends_with("...")) return;
  const std::string advice = advice_on_word(operands[most], before[most], command, arguments);
  throw InputError{fmt::format("'{}' is one word too many{}", operands[most], advice.empty() ? form : advice)};
}

}  // namespace

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words, std::span<const Command> all) {
  const std::vector<Option> options = options_of(command);
  Arguments arguments;
  std::optional<Value> latest;
  std::vector<std::optional<Value>> before_operands;
  for (const po::option& token : tokenise(command, words, all)) {
    const std::string text = token.value.empty() ? "" : token.value.front();
    if (token.string_key.empty()) {
      arguments.operands.push_back(text);
      before_operands.push_back(std::exchange(latest, std::nullopt));
      continue;
    }
    const Option& option = row_named(options, token.string_key, "option", {});
    arguments.add(option, text);
    latest = Value{text, {spelling_of(option)}};
  }
  if (!arguments.has(help_option)) check_operands(command, arguments, before_operands);
  return arguments;
}

std::string help_text(const Command& command) {
  std::ostringstream options;
  options << describe(command);
  return fmt::format("Usage: {}\n\n{}\n{}\n\nExamples:\n  {}\n\nOptions:\n{}", usage(command), command.summary,
                     command.details, fmt::join(command.examples, "\n  "), options.str());
}

}  // namespace collsim
