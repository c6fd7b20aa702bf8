#include "sim/analysis/run.h"

#include "sim/report/results.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"
#include "tools/sizes.h"

namespace collsim {
namespace {

std::string execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const Topology topology = read_topology(arguments);
  const RunRequest request = read_request(arguments, topology, default_sweep());
  return report_results(topology, run(topology, request), format);
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = {"TOPOLOGY"},
      .summary = "How long does this collective take?",
      .details = "TOPOLOGY is a scenario from `collsim list`, or a YAML file. With no size, it sweeps 1 KiB to 1 GiB.",
      .examples = {"collsim run dgx-h100",
                   "collsim run superpod-h100 --set nodes=4 --algorithm ring --channels 8 --size 1G",
                   "collsim run fat-tree --collective all-to-all --degrade leaf0:spine0=0.5 -b 1M -e 64M -f 4",
                   "collsim run dgx-h100 --set nodes=4 --split MOD:8 --size 1G",
                   "collsim run dgx-h100 --matrix examples/moe-dispatch.csv"},
      .option_groups = request_options(),
      .execute = execute,
  };
}

}  // namespace collsim
