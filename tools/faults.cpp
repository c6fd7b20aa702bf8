#include "sim/analysis/faults/faults.h"

#include "sim/report/failures.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"

namespace collsim {
namespace {

constexpr Option one_cable_option{"one-cable", "", "a link of several cables loses one of them, and not all"};

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  Topology topology = read_topology(arguments);
  RunRequest request = read_single_request(arguments, topology, {1_GiB});
  const FaultOptions options{arguments.has(one_cable_option) ? LinkLoss::one_cable : LinkLoss::whole};
  const auto ranking = rank_failures(topology, request, options);
  Answer answer = answer_of(arguments, format, [&](Format as) { return report_failures(topology, ranking, as); });
  return with_scene(std::move(answer), std::move(topology), Rerun{std::move(request)});
}

}  // namespace

Command faults_command() {
  std::vector<OptionGroup> option_groups = request_options();
  option_groups.insert(option_groups.begin(), {"Failures", {one_cable_option}});
  return {
      .name = "faults",
      .operands = {"TOPOLOGY"},
      .summary = "Which single failure hurts most?",
      .details =
          "Fails each link, NIC and switch in turn, and times the collective after rerouting alone and after\n"
          "choosing the algorithm again. With no size, it takes 1 GiB.",
      .examples = {"collsim faults dgx-h100 --set nodes=2", "collsim faults dgx-h100 --one-cable --format csv",
                   "collsim faults fat-tree --collective all-to-all --cut spine0"},
      .option_groups = std::move(option_groups),
      .execute = execute,
  };
}

}  // namespace collsim
