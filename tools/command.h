// A subcommand, and what the user gave it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/core/error.h"
#include "tools/caller.h"

namespace collsim {

struct Rerun;
struct Topology;

struct Option {
  std::string_view name;
  std::string_view value_name;  ///< Empty if it takes no value.
  std::string_view help;
  char letter = 0;  ///< Its short form, if it has one.
  bool repeatable = false;
};

/// "--size", or "-o" if it has a letter.
std::string spelling_of(const Option& option);

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

/// An option's value, and where to report what is wrong with it.
struct Value {
  std::string text;
  Location where;
};

struct Arguments {
  std::vector<std::string> operands;
  std::multimap<std::string, Value, std::less<>> options;  ///< By long name.
  Caller caller;

  /// Refuses a second value, unless the option is repeatable.
  void add(const Option& option, std::string text);
  bool has(const Option& option) const { return options.contains(option.name); }
  std::optional<Value> one(const Option& option) const;  ///< The first, if there are several.
  std::vector<Value> all(const Option& option) const;
};

/// What a command prints. One that never says no can return plain text.
struct Answer {
  Answer(std::string output, bool says_no = false) : text{std::move(output)}, is_no{says_no} {}

  std::string text;
  bool is_no;  ///< As for a wrong schedule. The text is printed all the same, and the exit status is 1.
  std::optional<std::string> file;       ///< If the command makes one, `--output` gets it, and the text is printed.
  std::function<void()> when_delivered;  ///< If set, it is called once all is written.

  std::string json;  ///< The same results, if the caller wants them so and the command has any.
  /// What a page shows beside them, if anything.
  std::shared_ptr<const Topology> topology;
  std::shared_ptr<const Rerun> rerun;
};

struct Command {
  std::string_view name;
  bool is_program = false;                 ///< It is a program of its own, and no subcommand of `collsim`.
  std::vector<std::string_view> operands;  ///< Their names. The last may be [OPTIONAL], or REPEAT...
  std::string_view summary;
  std::string_view details;
  std::vector<std::string_view> examples;
  std::vector<OptionGroup> option_groups;
  bool makes_a_file = false;  ///< `--output` names a file of the command's own kind, and not its report.
  /// Gives the whole output, so that a failure prints none of it.
  std::function<Answer(const Arguments&)> execute;
  /// If set, and true of the arguments, progress is counted in the caller's `designs`.
  std::function<bool(const Arguments&)> counts_designs;
};

/// With `help_option` last.
std::vector<Option> options_of(const Command& command);

/// Every command takes it.
inline constexpr Option help_option{"help", "", "show this help", 'h'};

}  // namespace collsim
