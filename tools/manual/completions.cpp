#include "tools/manual/completions.h"

#include <vector>

#include <fmt/format.h>

#include "sim/core/escaping.h"
#include "sim/core/names.h"
#include "tools/manual/vocabulary.h"

namespace collsim::manual {
namespace {

constexpr std::string_view origin = "# Completion for collsim, made by its build from the commands' own tables.\n";

std::vector<std::string> spellings(const Option& option) {
  std::vector<std::string> all{fmt::format("--{}", option.name)};
  if (option.letter != 0) all.push_back(fmt::format("-{}", option.letter));
  return all;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (letter == '\\' || special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

// Bash

constexpr std::string_view bash_driver = R"(_collsim() {
  # COMP_WORDS is split at each = and :, so the words come from the line.
  local line=${COMP_LINE:0:COMP_POINT} words word command option='' operand=1 names='' paths=''
  # shellcheck disable=SC2162  # A backslash before a space keeps a word whole.
  read -a words <<<"${line}x"
  local current=${words[-1]%x}
  ((${#words[@]} == 2)) || command=${words[1]}
  for word in "${words[@]:2:${#words[@]} > 3 ? ${#words[@]} - 3 : 0}"; do
    if [[ $option ]]; then
      option=''
    elif [[ $word != -* ]]; then
      operand=$((operand + 1))
    elif _collsim_choices "$command $word"; then
      option=$word
    fi
  done
  if [[ ! $option && $current == --*=* ]]; then
    option=${current%%=*} current=${current#*=}
  elif [[ ! $option && $current == -* ]]; then
    option=-
  fi

  _collsim_choices "${command-} ${option:-$operand}"
  COMPREPLY=()
  for word in $names; do
    [[ $word != "$current"* ]] || COMPREPLY+=("$word")
  done
  if [[ $paths ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
  fi
}
complete -F _collsim collsim
)";

std::string bash_case(std::string_view pattern, const Choices& choices) {
  return fmt::format("    {}) names='{}' paths='{}' ;;\n", pattern, fmt::join(choices.names, " "),
                     choices.takes_paths ? "yes" : "");
}

std::string bash_cases(const Command& command) {
  std::string text;
  std::vector<std::string> names;
  for (const Option& option : options_of(command)) {
    names.push_back(spellings(option).front());
    if (option.value_name.empty()) continue;
    for (const std::string& spelling : spellings(option))
      text += bash_case(fmt::format("'{} {}'", command.name, spelling), choices_for(option));
  }
  text += bash_case(fmt::format("'{} -'", command.name), {{names.begin(), names.end()}});
  for (std::size_t index = 0; index < command.operands.size(); ++index) {
    const std::string_view operand = command.operands[index];
    const std::string place = operand.ends_with("...") ? "[0-9]*" : std::to_string(index + 1);
    text += bash_case(fmt::format("'{} '{}", command.name, place), choices_for_operand(operand));
  }
  return text;
}

// Zsh, in the terms of its `_arguments`.

std::string zsh_action(const Choices& choices) {
  if (choices.names.empty()) return choices.takes_paths ? "_files" : " ";
  if (!choices.takes_paths) return fmt::format("({})", fmt::join(choices.names, " "));
  return fmt::format("{{compadd {}; _files}}", fmt::join(choices.names, " "));
}

std::string zsh_case(const Command& command) {
  std::vector<std::string> specs;
  for (const Option& option : options_of(command)) {
    for (const std::string& spelling : spellings(option)) {
      std::string& spec = specs.emplace_back((option.repeatable ? "*" : "") + spelling);
      const std::string help = with_backslashes(option.help, "[]:");
      spec += option.value_name.empty()
                  ? fmt::format("[{}]", help)
                  : fmt::format("{}[{}]:{}:{}", spelling.starts_with("--") ? '=' : '+', help,
                                with_backslashes(option.value_name, ":"), zsh_action(choices_for(option)));
    }
  }
  for (const std::string_view operand : command.operands) {
    specs.push_back(fmt::format("{}:{}:{}", operand.ends_with("...") ? "*" : "", operand,
                                zsh_action(choices_for_operand(operand))));
  }
  std::string text = fmt::format("  {}) _arguments", command.name);
  for (const std::string& spec : specs) text += " \\\n    " + as_shell_word(spec);
  return text + " ;;\n";
}

// Fish

constexpr std::string_view fish_functions = R"(function __collsim_in
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

# Is the word being typed an operand, from the first number to the second? Then come the options that take a value.
function __collsim_at_operand
    set -l operand 1
    set -l is_value false
    for word in (commandline -opc)[3..]
        if $is_value
            set is_value false
        else if contains -- $word $argv[3..]
            set is_value true
        else if not string match -q -- '-*' $word
            set operand (math $operand + 1)
        end
    end
    not $is_value; and test $operand -ge $argv[1] -a $operand -le $argv[2]
end

complete -c collsim -f
complete -c collsim -n '__collsim_in ""' -l help -s h -d 'show the commands'
complete -c collsim -n '__collsim_in ""' -l version -d 'show the version'
)";

std::string fish_word(std::string_view text) { return fmt::format("'{}'", with_backslashes(text, "'")); }

std::string fish_offer(const Choices& choices) {
  return fmt::format("{} -a '{}'", choices.takes_paths ? "-F" : "-f", fmt::join(choices.names, " "));
}

std::string fish_lines(const Command& command) {
  std::string text = fmt::format("\ncomplete -c collsim -n '__collsim_in \"\"' -a {} -d {}\n", command.name,
                                 fish_word(command.summary));
  std::string with_values;
  for (const Option& option : options_of(command)) {
    text += fmt::format("complete -c collsim -n '__collsim_in {}' -l {}", command.name, option.name);
    if (option.letter != 0) text += fmt::format(" -s {}", option.letter);
    if (!option.value_name.empty()) {
      text += " -r " + fish_offer(choices_for(option));
      with_values += fmt::format(" {}", fmt::join(spellings(option), " "));
    }
    text += fmt::format(" -d {}\n", fish_word(option.help));
  }
  for (std::size_t index = 0; index < command.operands.size(); ++index) {
    const std::string_view operand = command.operands[index];
    const std::string last = operand.ends_with("...") ? "(count (commandline -opc))" : std::to_string(index + 1);
    text += fmt::format("complete -c collsim -n '__collsim_in {}; and __collsim_at_operand {} {}{}' {}\n", command.name,
                        index + 1, last, with_values, fish_offer(choices_for_operand(operand)));
  }
  return text;
}

}  // namespace

std::string bash_completion(std::span<const Command> commands) {
  std::string cases = bash_case("' 1'", {names_in(commands)}) + bash_case("' -'", {{"--help", "--version"}});
  for (const Command& command : commands) cases += bash_cases(command);
  return fmt::format(R"({}
# Sets `names` and `paths` to what can stand at a place: a command, and then an option that takes a value, an operand's
# number, or - for the name of an option.
_collsim_choices() {{
  case $1 in
{}    *) names='' paths='' && return 1 ;;
  esac
}}

{})",
                     origin, cases, bash_driver);
}

std::string zsh_completion(std::span<const Command> commands) {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands) {
    summaries += fmt::format("    {}\n", as_shell_word(fmt::format("{}:{}", command.name, command.summary)));
    cases += zsh_case(command);
  }
  return fmt::format(R"(#compdef collsim
{}
if ((CURRENT == 2)); then
  local -a subcommands=(
{}    '--help:Show the commands'
    '--version:Show the version'
  )
  _describe command subcommands
  return
fi

shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     origin, summaries, cases);
}

std::string fish_completion(std::span<const Command> commands) {
  std::string text = fmt::format("{}\n{}", origin, fish_functions);
  for (const Command& command : commands) text += fish_lines(command);
  return text;
}

}  // namespace collsim::manual
