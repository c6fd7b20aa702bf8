#include "sim/analysis/check/check.h"

#include <algorithm>
#include <memory>

#include "sim/report/check.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/site.h"

namespace collsim {
namespace {

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const checking::Site site = read_site(arguments);
  const checking::Check check = checking::check(site, read_logs(arguments));
  Answer answer = answer_of(arguments, format, [&](Format as) { return report_check(check, as); });
  answer.is_no = check.health() != checking::Health::normal || check.has_wrong_values();
  const auto nodes_of = [](const checking::CheckedRun& run) { return run.trial.nodes; };
  const checking::Trial& largest = std::ranges::max_element(check.runs, {}, nodes_of)->trial;
  answer.topology = largest.topology;
  answer.rerun = std::make_shared<const Rerun>(Rerun{largest.request});
  return answer;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = {"TOPOLOGY", "LOG"},
      .summary = "Is my nccl-tests or hccl_test result normal, and if not, why?",
      .details =
          "Takes the collective, ranks, nodes, launch mode, version and variables from the log; the options give\n"
          "what it does not say. It exits with 1 if the log is slow or too fast, and ranks the likely causes.",
      .examples = {"collsim check dgx-h100 examples/simulated-all-reduce.log --set nics=4"},
      .option_groups = site_options(),
      .execute = execute,
  };
}

}  // namespace collsim
