#include "sim/analysis/plan/plan.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/core/quantity_text.h"
#include "sim/report/training_plan.h"
#include "sim/topology/unknown_parameter.h"
#include "sim/workload/job_keys.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"
#include "tools/sweep.h"

namespace collsim {
namespace {

constexpr int most_layouts = 1000;

constexpr Option top_option{"top", "N", "how many layouts a search gives (default: 5)"};
constexpr Option ranks_option{"ranks", "LIST", "those that jobs are placed on, such as 0-63 (default: all)"};
constexpr Option placement_option{"placement", "P",
                                  "of the nodes: packed (default), spread, random, or a file that lists ranks"};

/// The same options, but for the settings that are the workload's.
Arguments for_topology(Arguments arguments) {
  std::erase_if(arguments.options, [](const auto& option) {
    const std::string& text = option.second.text;
    return option.first == "set" && is_workload_key(text.substr(0, text.find('=')));
  });
  return arguments;
}

PlanRequest read_plan_request(Arguments arguments, const Topology& topology, Workload workload) {
  PlanRequest request{.workload = std::move(workload)};
  // Here these place whole nodes, where `run` places ranks.
  const std::optional<Value> placement = arguments.one(placement_option);
  for (const auto& [name, value] : placements) {
    if (placement && same_name(name, placement->text)) request.placement = value;
  }
  if (request.placement) arguments.options.erase(std::string{placement_option.name});
  if (placement && !request.placement) request.placement = Placement::packed;
  if (const std::optional<Value> top = arguments.one(top_option))
    request.most_layouts = static_cast<int>(parse_integer(top->text, 1, most_layouts, "the count", top->where));

  RunRequest common = read_request(arguments, topology, {});
  request.ranks = std::move(common.participants.groups.front());
  request.library = std::move(common.library);
  request.options = common.options;
  return request;
}

Simulation prepare(const Arguments& arguments, const Topology& topology) {
  const Format format = read_format(arguments);
  const std::string& name = arguments.operands[1];
  const std::string* text = arguments.caller.held->text(name);
  const std::vector<Setting> settings = read_settings(arguments);
  Workload workload = text != nullptr ? parse_workload(*text, name, settings) : load_workload(name, settings);
  const PlanRequest request = read_plan_request(arguments, topology, std::move(workload));
  const auto run = [&topology, arguments, format, request] {
    const TrainingPlan plan = plan_training(topology, request);
    if (arguments.has(top_option) && request.most_layouts > 1 &&
        (plan.layouts_that_fit == 0 || request.workload.jobs.size() > 1))
      spdlog::warn("--top has no effect, as only the search for a single job's layout gives several");
    return answer_of(arguments, format, [&](Format as) { return report_plan(topology, plan, as); });
  };
  const auto record = [request](const Topology& shown, Progress* progress, JobRecording& job) {
    PlanRequest again = request;
    again.options.progress = progress;
    plan_training(shown, again, &job);
  };
  return {run, Rerun{.job = record}};
}

/// As `read_topology`, but it leaves the workload's settings alone.
Topology read_plan_topology(const Arguments& arguments) {
  try {
    return read_topology(for_topology(arguments));
  } catch (const UnknownParameter& error) {
    std::vector<std::string_view> keys;
    std::ranges::copy_if(job_keys(), std::back_inserter(keys), is_workload_key);
    throw UnknownParameter{fmt::format("{}; or of the workload's: {}", error.what(), fmt::join(keys, ", "))};
  }
}

}  // namespace

Command plan_command() {
  Command command{
      .name = "plan",
      .operands = {"TOPOLOGY", "WORKLOAD"},
      .summary = "How long is a training step, and which parallel layout is best?",
      .details =
          "WORKLOAD is a YAML file, a Hugging Face config.json, or one from `collsim list`, such as llama-3.1-70b.\n"
          "--set also changes its keys: tp, pp, dp, cp, ep, virtual_stages, micro_batch, global_batch, recompute,\n"
          "sequence_parallel, sharding, dtype, seq_len, gpus, tokens and more.\n"
          "Unless two of tp, pp and dp are given, it searches for the best layouts that fit in memory.\n"
          "To compare machines, list them with commas between.",
      .examples = {"collsim plan dgx-h100 llama-3.1-70b --set nodes=128",
                   "collsim plan dgx-h100 llama-3.1-8b --set nodes=4 --set tp=2 --set pp=1 --set sharding=optimizer",
                   "collsim plan dgx-h100 llama-3.1-8b --vary nodes=2,4 --vary nics=2,8 --prices examples/prices.yaml",
                   "collsim plan dgx-h100,dgx-b200 llama-3.1-8b --set nodes=2 --prices examples/prices.yaml",
                   "collsim plan dgx-b200 mixtral-8x7b --set nodes=8 --set dtype=fp8 --format json"},
      .option_groups = {{"Jobs", {top_option, ranks_option, placement_option}},
                        library_options(),
                        topology_options(),
                        simulation_options(),
                        output_options()},
  };
  return with_sweeps(std::move(command), {read_plan_topology, prepare, Timed::steps});
}

}  // namespace collsim
