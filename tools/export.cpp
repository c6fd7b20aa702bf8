#include <algorithm>

#include "sim/analysis/stored_algorithm.h"
#include "sim/core/names.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/participants.h"
#include "tools/request.h"
#include "tools/schedule_output.h"
#include "tools/sizes.h"

namespace collsim {
namespace {

constexpr Option exported_option{algorithm_option.name, algorithm_option.value_name,
                                 "one from `collsim list`, or auto (default): the fastest at the largest size"};
constexpr Option source_option{schedule_option.name, schedule_option.value_name,
                               "or one of your own, in our JSON; it is verified first"};
constexpr Option file_format_option{format_option.name, format_option.value_name,
                                    "json (ours) or xml (MSCCL's); by default as --output ends, or else json"};
constexpr auto file_formats = std::to_array<Named<ScheduleFormat>>(
    {{"json", ScheduleFormat::json}, {"xml", ScheduleFormat::xml}, {"msccl", ScheduleFormat::xml}});

ScheduleFormat read_file_format(const Arguments& arguments) {
  if (const std::optional<Value> name = arguments.one(format_option))
    return row_named(file_formats, name->text, "format", name->where).value;
  return schedule_format_of(arguments.one(output_option).value_or(Value{}).text);
}

std::string execute(const Arguments& arguments) {
  const ScheduleFormat format = read_file_format(arguments);
  const Topology topology = read_topology(arguments);
  RunRequest request = read_single_request(arguments, topology, {});
  if (request.sizes.empty()) request.sizes = {1_GiB};
  std::ranges::sort(request.sizes);
  const Network network{topology};
  StoredSchedule stored = stored_algorithm(network, request);
  if (!read_sizes(arguments).empty()) {
    stored.least_size = request.sizes.front();
    stored.most_size = request.sizes.back();
  }
  return schedule_text(std::move(stored), format, network, request);
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .operands = {"TOPOLOGY"},
      .summary = "Write an algorithm as a schedule file",
      .details =
          "Plans a built-in algorithm for these ranks, or takes your --schedule, and writes it as our JSON or as\n"
          "MSCCL's XML. The least and the greatest of any sizes given become the file's range.",
      .examples =
          {"collsim export ascend-910b-cut --algorithm multi-ring --format xml -b 1M -e 1G",
           "collsim export dgx-h100 --collective all-gather --algorithm bruck",
           "collsim export examples/two-leaves.yaml --schedule examples/two-level-all-reduce.json --format xml"},
      .option_groups = {{"Collective",
                         {collective_option, exported_option, source_option, channels_option, root_option}},
                        size_options(),
                        rank_options(),
                        topology_options(),
                        simulation_options(),
                        output_options(file_format_option)},
      .makes_a_file = true,
      .execute = execute,
  };
}

}  // namespace collsim
