// Picks the subcommand, delivers its output, and turns errors into a message and an exit status.
#include <csignal>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "sim/core/names.h"
#include "tools/command.h"
#include "tools/interrupt.h"
#include "tools/options.h"
#include "tools/output.h"
#include "tools/progress_line.h"

namespace collsim {
namespace {

constexpr int exit_refused = 2;
constexpr int exit_internal_error = 70;  // EX_SOFTWARE of sysexits.h

std::string overview(const std::vector<Command>& commands) {
  std::string text = "Usage: collsim COMMAND [OPTIONS]\n\nSimulates collective communication.\n\nCommands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  return text + fmt::format("\nExample:\n  {}\n\nSee also: collsim COMMAND --help, collsim --version\n",
                            commands.front().examples.front());
}

std::string answer(const Command& command, const Arguments& arguments) {
  const ProgressLine line{program_progress()};
  std::string text = command.execute(arguments);
  program_progress().advance(0);  // Ctrl-C may have come since the simulation last looked.
  return text;
}

void execute(const Command& command, const Arguments& arguments) {
  if (arguments.has(help_option)) return write_standard_output(help_text(command));
  const std::optional<Value> path = arguments.one(output_option);
  if (!path) return write_standard_output(answer(command, arguments));
  const OutputFile file{path->text};
  file.write(answer(command, arguments));
}

void dispatch(const std::vector<std::string>& words) {
  const std::vector<Command> commands{run_command(),    compare_command(),  explain_command(),
                                      replay_command(), topology_command(), list_command()};
  if (words.empty()) {
    throw InputError{
        fmt::format("no command; choose one of: {}; or see collsim --help", fmt::join(names_in(commands), ", "))};
  }
  const std::string& first = words.front();
  if (first == "--version") return write_standard_output("collsim " COLLSIM_VERSION "\n");
  if (first == "--help" || first == "-h" || first == "help") {
    return write_standard_output(words.size() == 1 ? overview(commands)
                                                   : help_text(row_named(commands, words[1], "command", {})));
  }
  const Command& command = row_named(commands, first, "command", {});
  execute(command, parse_arguments(command, {words.begin() + 1, words.end()}));
}

}  // namespace
}  // namespace collsim

int main(int argc, char** argv) {
  // With these ignored, a closed pipe or a file past its size limit is a failed write that we can report.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  collsim::stop_on_interrupt();
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt("collsim"));
    spdlog::set_pattern("%n: %^%l%$: %v");
    collsim::dispatch({argv + 1, argv + argc});
    return 0;
  } catch (const collsim::Interrupted&) {
    collsim::end_as_interrupted();
  } catch (const collsim::InputError& error) {
    spdlog::error(error.what());
    return collsim::exit_refused;
  } catch (const std::bad_alloc&) {
    spdlog::error("out of memory; try fewer ranks, channels or flows, or name one algorithm");
    return collsim::exit_refused;
  } catch (const std::exception& error) {
    spdlog::critical("this is a bug in collsim: {}", error.what());
    return collsim::exit_internal_error;
  }
}
