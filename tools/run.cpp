#include "sim/analysis/run.h"

#include "sim/report/nccl_tests.h"
#include "sim/report/results.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"
#include "tools/sizes.h"
#include "tools/sweep.h"

namespace collsim {
namespace {

constexpr Option run_format_option{format_option.name, format_option.value_name,
                                   "table (default), json, csv or nccl-tests"};
constexpr auto run_formats = std::to_array<Named<std::optional<Format>>>(
    {{"table", Format::table}, {"json", Format::json}, {"csv", Format::csv}, {"nccl-tests", std::nullopt}});

Simulation prepare(const Arguments& arguments, const Topology& topology) {
  const std::optional<Value> name = arguments.one(format_option);
  const std::optional<Format> format =
      name ? row_named(run_formats, name->text, "format", name->where).value : Format::table;
  const RunRequest request = read_single_request(arguments, topology, default_sweep());
  const auto simulate = [&topology, arguments, format, request] {
    const std::vector<Result> results = run(topology, request);
    Answer answer = answer_of(arguments, format.value_or(Format::table),
                              [&](Format as) { return report_results(topology, results, as); });
    if (!format) answer.text = report_as_nccl_tests(topology, request, results);
    return answer;
  };
  return {simulate, Rerun{request}};
}

}  // namespace

Command run_command() {
  Command command{
      .name = "run",
      .operands = {"TOPOLOGY"},
      .summary = "How long does this collective take?",
      .details = "TOPOLOGY is a scenario from `collsim list`, or a YAML file. With no size, it sweeps 1 KiB to 1 GiB.",
      .examples = {"collsim run dgx-h100",
                   "collsim run superpod-h100 --set nodes=4 --env NCCL_ALGO=Ring --format nccl-tests",
                   "collsim run fat-tree --collective all-to-all --degrade leaf0:spine0=0.5 -b 1M -e 64M -f 4",
                   "collsim run dgx-h100 --set nodes=4 --split MOD:8 --size 1G",
                   "collsim run dgx-h100 --vary nodes=2,4 --vary nics=4,8 --size 1G --prices examples/prices.yaml",
                   "collsim run dgx-h100 --matrix examples/moe-dispatch.csv",
                   "collsim run examples/two-leaves.yaml --schedule examples/two-level-all-reduce.json"},
      .option_groups = request_options(algorithm_option, {}, run_format_option),
  };
  return with_sweeps(std::move(command), {.prepare = prepare});
}

}  // namespace collsim
