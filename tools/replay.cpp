#include "sim/analysis/replay.h"

#include <array>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/formats/traces/open.h"
#include "sim/formats/traffic_csv.h"
#include "sim/report/results.h"
#include "sim/report/trace_replay.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"
#include "tools/surroundings.h"

namespace collsim {
namespace {

void refuse_any(const Arguments& arguments, const OptionGroup& group, std::string_view reason) {
  for (const Option& option : group.options) {
    if (arguments.has(option)) throw InputError{{fmt::format("--{}", option.name)}, reason};
  }
}

std::string replay_traffic(Arguments arguments, const Topology& topology, Format format) {
  if (read_library_name(arguments).value_or(LibraryName::ideal) != LibraryName::ideal)
    throw InputError{{"--library"}, "plain traffic goes through no library; choose one of: ideal"};
  arguments.options.erase(std::string{library_option.name});
  refuse_any(arguments, library_options(), "plain traffic goes through no library; this is for traces");
  SimulationOptions options = read_simulation_options(arguments);
  options.surroundings = read_surroundings(arguments, topology, {.name = LibraryName::ideal});
  const Traffic traffic = load_traffic(arguments.operands[1], topology);
  return report_results(topology, std::array{replay(topology, traffic, options)}, format);
}

std::string replay_trace(const Arguments& arguments, const Topology& topology, const Trace& trace, Format format) {
  refuse_any(arguments, surroundings_options(),
             "it can't act on a trace, as each of its calls is timed once, on a quiet network; "
             "`run` takes it for one collective, and `replay` for a traffic CSV");
  const RunRequest request = read_request(arguments, topology, {});
  const TraceResult replayed = replay(topology, trace, request.library, request.options);
  for (const std::string& note : trace.notes) spdlog::warn("{}", note);
  return report_trace(topology, trace, replayed, format);
}

std::string execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const Topology topology = read_topology(arguments);
  const std::optional<Trace> trace =
      open_trace(arguments.operands[1], topology, read_library_name(arguments).value_or(topology.library));
  return trace ? replay_trace(arguments, topology, *trace, format) : replay_traffic(arguments, topology, format);
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = {"TOPOLOGY", "FILE"},
      .summary = "How long does this traffic, or this recorded job, take?",
      .details =
          "FILE is a CSV with the columns id,src,dst,bytes,after: a flow a row, from rank to rank.\n"
          "`after` is empty, or the ids, with spaces between, of the flows that must end first.\n"
          "Or FILE is a Chakra trace (rank 0's; the others are found), a PyTorch profiler trace or a SimAI\n"
          "workload, plain or gzipped. Its compute times are kept, and its collectives run on TOPOLOGY.",
      .examples = {"collsim replay examples/two-leaves.yaml examples/traffic.csv",
                   "collsim replay fat-tree examples/traffic.csv --set routing=ecmp --seed 7 --format json"},
      .option_groups = {{"Library, for a trace", library_options().options},
                        topology_options(),
                        surroundings_options(),
                        simulation_options(),
                        output_options()},
      .execute = execute,
  };
}

}  // namespace collsim
