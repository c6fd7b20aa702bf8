// Picks the subcommand, delivers its output, and turns errors into a message and an exit status.
#include <new>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/verify.h"
#include "sim/core/names.h"
#include "tools/command_line.h"
#include "tools/commands.h"
#include "tools/deliver.h"
#include "tools/interrupt.h"
#include "tools/output.h"

namespace collsim {
namespace {

constexpr int exit_no = 1;
constexpr int exit_refused = 2;
constexpr int exit_internal_error = 70;  // EX_SOFTWARE of sysexits.h

std::string overview(const std::vector<Command>& commands) {
  std::string text = "Usage: collsim COMMAND [OPTIONS]\n\nSimulates collective communication.\n\nCommands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  return text + fmt::format("\nExample:\n  {}\n\nSee also: collsim COMMAND --help, collsim --version\n",
                            commands.front().examples.front());
}

int print(std::string_view text) {
  write_standard_output(text);
  return 0;
}

int execute(const Command& command, Arguments arguments) {
  if (arguments.has(help_option)) return print(help_text(command));
  Progress designs;
  arguments.caller = {
      .progress = &program_progress(), .designs = &designs, .shows_progress = true, .program = "/proc/self/exe"};
  return deliver(command, arguments, write_standard_output).is_no ? exit_no : 0;
}

/// Gives the exit status.
int dispatch(const std::vector<std::string>& words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    throw InputError{
        fmt::format("no command; choose one of: {}; or see collsim --help", fmt::join(names_in(commands), ", "))};
  }
  const std::string& first = words.front();
  if (first == "--version") return print("collsim " COLLSIM_VERSION "\n");
  if (first == "--help" || first == "-h" || first == "help") {
    return print(words.size() == 1 ? overview(commands) : help_text(row_named(commands, words[1], "command", {})));
  }
  const Command& command = row_named(commands, first, "command", {});
  return execute(command, parse_arguments(command, {words.begin() + 1, words.end()}, commands));
}

}  // namespace
}  // namespace collsim

int main(int argc, char** argv) {
  collsim::survive_failed_writes();
  collsim::stop_on_interrupt();
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt("collsim"));
    spdlog::set_pattern("%n: %^%l%$: %v");
    return collsim::dispatch({argv + 1, argv + argc});
  } catch (const collsim::Interrupted&) {
    collsim::end_as_interrupted();
  } catch (const collsim::WrongSchedule& error) {
    spdlog::error(error.what());
    return collsim::exit_no;
  } catch (const collsim::InputError& error) {
    spdlog::error(error.what());
    return collsim::exit_refused;
  } catch (const std::bad_alloc&) {
    spdlog::error(collsim::out_of_memory);
    return collsim::exit_refused;
  } catch (const std::exception& error) {
    spdlog::critical("this is a bug in collsim: {}", error.what());
    return collsim::exit_internal_error;
  }
}
