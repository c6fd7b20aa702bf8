#include "tools/lone_program.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "tools/command_line.h"
#include "tools/output.h"

namespace collsim {

int run_lone_program(const Command& command, const std::vector<std::string>& words) {
  survive_failed_writes();
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt(std::string{command.name}));
    spdlog::set_pattern("%n: %^%l%$: %v");
    spdlog::set_level(spdlog::level::debug);  // Each step of a search.
    const Arguments arguments = parse_arguments(command, words);
    write_standard_output(arguments.has(help_option) ? help_text(command) : command.execute(arguments).text);
    return 0;
  } catch (const std::exception& error) {
    spdlog::error(error.what());
    return 2;
  }
}

}  // namespace collsim
