#include "sim/report/catalogue.h"
#include "tools/command.h"
#include "tools/options.h"

namespace collsim {
namespace {

std::string execute(const Arguments& arguments) {
  return report_catalogue(bundled_scenarios(), algorithms(), read_format(arguments));
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "Which scenarios, collectives and algorithms are there?",
      .details = "A scenario is a topology that is built in. --set changes its parameters.",
      .examples = {"collsim list", "collsim list --format json"},
      .option_groups = {output_options()},
      .execute = execute,
  };
}

}  // namespace collsim
