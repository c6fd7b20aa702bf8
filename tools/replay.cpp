#include <array>

#include "sim/analysis/run.h"
#include "sim/formats/traffic_csv.h"
#include "sim/report/results.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/surroundings.h"

namespace collsim {
namespace {

std::string execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  SimulationOptions options = read_simulation_options(arguments);
  if (read_library_name(arguments).value_or(LibraryName::ideal) != LibraryName::ideal)
    throw InputError{{"--library"}, "plain traffic goes through no library; choose one of: ideal"};
  const Topology topology = read_topology(arguments);
  options.surroundings = read_surroundings(arguments, topology, {.name = LibraryName::ideal});
  const Traffic traffic = load_traffic(arguments.operands[1], topology);
  return report_results(topology, std::array{replay(topology, traffic, options)}, format);
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = {"TOPOLOGY", "FILE"},
      .summary = "How long does this traffic take?",
      .details =
          "FILE is a CSV with the columns id,src,dst,bytes,after: a flow a row, from rank to rank.\n"
          "`after` is empty, or the ids, with spaces between, of the flows that must end first.",
      .examples = {"collsim replay examples/two-leaves.yaml examples/traffic.csv",
                   "collsim replay fat-tree examples/traffic.csv --set routing=ecmp --seed 7 --format json"},
      .option_groups = {{"Library", {{library_option.name, "NAME", "only ideal, whatever the topology's"}}},
                        topology_options(),
                        surroundings_options(),
                        simulation_options(),
                        output_options()},
      .execute = execute,
  };
}

}  // namespace collsim
