#include "sim/analysis/explain/explain.h"

#include "sim/report/explanation.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"

namespace collsim {
namespace {

std::string execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const Topology topology = read_topology(arguments);
  const RunRequest request = read_single_request(arguments, topology, {1_GiB});
  return report_explanations(topology, explain(topology, request), format);
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .operands = {"TOPOLOGY"},
      .summary = "Why that long, and what would make it faster?",
      .details =
          "Says where the time goes, which links limit it and how far it is from the bound, and simulates\n"
          "upgrades to find the best. With no size, it explains 1 GiB.",
      .examples = {"collsim explain dgx-h100", "collsim explain dgx-h100 --set nodes=2 --algorithm ring --size 4K,1G",
                   "collsim explain fat-tree --collective all-to-all --degrade leaf0:spine0=0.5"},
      .option_groups = request_options(),
      .execute = execute,
  };
}

}  // namespace collsim
