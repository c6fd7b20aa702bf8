#include "sim/analysis/verify.h"

#include <spdlog/spdlog.h>

#include "sim/report/verdict.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"

namespace collsim {
namespace {

constexpr Option verified_option{schedule_option.name, schedule_option.value_name,
                                 "the file to verify: MSCCL's XML or our JSON"};
constexpr Option unnamed_collective_option{collective_option.name, collective_option.value_name,
                                           "what it should compute, if the file does not say"};

Answer execute(const Arguments& arguments) {
  if (!arguments.has(schedule_option)) throw InputError{{"verify"}, "name the file with --schedule"};
  const Format format = read_format(arguments);
  const Topology topology = read_topology(arguments);
  const RunRequest request = read_request(arguments, topology, {});
  if (!topology.stragglers.empty() || !topology.timed_faults.empty())
    spdlog::warn("late and slow ranks and timed faults have no effect, as the proof holds whatever the timing");
  const Verdict verdict = verify(topology, request);
  return {report_verdict(topology, *request.schedule, verdict, format), verdict.flaw.has_value()};
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .operands = {"TOPOLOGY"},
      .summary = "Is my algorithm right?",
      .details =
          "Proves that a schedule computes its collective whatever the timing, or says which rank, step and\n"
          "chunk first go wrong. It exits with 1 if the schedule is wrong, and with 2 if the file is malformed.",
      .examples = {"collsim verify examples/two-leaves.yaml --schedule examples/two-level-all-reduce.json",
                   "collsim verify dgx-h100 --ranks 0,1 --schedule examples/swap-all-gather.xml"},
      .option_groups = {{"Schedule", {verified_option, unnamed_collective_option}},
                        rank_options(),
                        topology_options(),
                        simulation_options(),
                        output_options()},
      .execute = execute,
  };
}

}  // namespace collsim
