#include "sim/analysis/verify.h"

#include <spdlog/spdlog.h>

#include "sim/analysis/own_algorithm.h"
#include "sim/report/verdict.h"
#include "sim/routing/groups.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/participants.h"
#include "tools/request.h"

namespace collsim {
namespace {

constexpr Option verified_option{schedule_option.name, schedule_option.value_name,
                                 "the file to verify: MSCCL's XML or our JSON"};
constexpr Option unnamed_collective_option{collective_option.name, collective_option.value_name,
                                           "what it should compute, if the file does not say"};

/// It is written anew for each group. The request is left with the first schedule that is wrong, or else the last.
Verdict verify_own_algorithm(const Topology& topology, RunRequest& request) {
  const OwnAlgorithm& own = *request.own_algorithms.front();
  const Network network{topology};
  const Participants all = request.participants;
  Verdict verdict;
  for (const std::vector<Rank>& group : all.groups) {
    require_connected(network, group);
    try {
      request.schedule = std::make_shared<const StoredSchedule>(own.write({network, group}));
    } catch (const DoesNotApply& refusal) {
      throw InputError{fmt::format("{} does not apply here: {}", own.name, refusal.what())};
    }
    request.participants = {.groups = {group}};
    verdict = verify(topology, request);
    if (verdict.flaw) break;
  }
  return verdict;
}

Answer execute(const Arguments& arguments) {
  if (!arguments.has(schedule_option) && arguments.caller.held->algorithms.empty())
    throw InputError{
        {"verify"},
        arguments.caller.has_keywords ? "give a file or a function as schedule=" : "name the file with --schedule"};
  if (const std::optional<Value> asked = arguments.one(format_option); asked && same_name(asked->text, "xml"))
    throw InputError{asked->where, "verify writes only its verdict; `collsim export` writes a schedule as XML"};
  const Format format = read_format(arguments);
  const Topology topology = read_topology(arguments);
  RunRequest request = read_request(arguments, topology, {});
  if (!topology.stragglers.empty() || !topology.timed_faults.empty())
    spdlog::warn("late and slow ranks and timed faults have no effect, as the proof holds whatever the timing");
  const Verdict verdict = request.schedule ? verify(topology, request) : verify_own_algorithm(topology, request);
  Answer answer =
      answer_of(arguments, format, [&](Format as) { return report_verdict(topology, *request.schedule, verdict, as); });
  answer.is_no = verdict.flaw.has_value();
  return answer;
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
