#include "sim/analysis/replay.h"

#include <array>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/formats/traces/open.h"
#include "sim/report/results.h"
#include "sim/report/trace_replay.h"
#include "tools/answers.h"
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

Answer replay_traffic(Arguments arguments, Topology topology, Format format) {
  if (read_library_name(arguments).value_or(LibraryName::ideal) != LibraryName::ideal)
    throw InputError{{"--library"}, "plain traffic goes through no library; choose one of: ideal"};
  arguments.options.erase(std::string{library_option.name});
  refuse_any(arguments, library_options(), "plain traffic goes through no library; this is for traces");
  SimulationOptions options = read_simulation_options(arguments);
  options.surroundings = read_surroundings(arguments, topology, {.name = LibraryName::ideal});
  Traffic traffic = read_traffic(arguments, arguments.operands[1], topology);
  const std::array results{replay(topology, traffic, options)};
  Answer answer = answer_of(arguments, format, [&](Format as) { return report_results(topology, results, as); });
  return with_scene(std::move(answer), std::move(topology),
                    Rerun{.request = {.options = options}, .traffic = std::move(traffic)});
}

Answer replay_trace(const Arguments& arguments, Topology topology, Trace trace, Format format) {
  refuse_any(arguments, surroundings_options(),
             "it can't act on a trace, as each of its calls is timed once, on a quiet network; "
             "`run` takes it for one collective, and `replay` for a traffic CSV");
  const RunRequest request = read_request(arguments, topology, {});
  const TraceResult replayed = replay(topology, trace, request.library, request.options);
  for (const std::string& note : trace.notes) spdlog::warn("{}", note);
  Answer answer = answer_of(arguments, format, [&](Format as) { return report_trace(topology, trace, replayed, as); });
  auto record = [request, trace = std::move(trace)](const Topology& shown, Progress* progress, JobRecording& job) {
    SimulationOptions options = request.options;
    options.progress = progress;
    replay(shown, trace, request.library, options, &job);
  };
  return with_scene(std::move(answer), std::move(topology), Rerun{.job = std::move(record)});
}

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  Topology topology = read_topology(arguments);
  if (arguments.caller.held->text(arguments.operands[1]) != nullptr)
    return replay_traffic(arguments, std::move(topology), format);
  std::optional<Trace> trace =
      open_trace(arguments.operands[1], topology, read_library_name(arguments).value_or(topology.library));
  return trace ? replay_trace(arguments, std::move(topology), std::move(*trace), format)
               : replay_traffic(arguments, std::move(topology), format);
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
