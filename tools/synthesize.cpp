#include "sim/analysis/synthesis/synthesize.h"

#include <algorithm>

#include "sim/analysis/run.h"
#include "sim/formats/schedule_file.h"
#include "sim/report/synthesis.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"
#include "tools/schedule_output.h"
#include "tools/sizes.h"

namespace collsim {
namespace {

constexpr Option file_option{output_option.name, output_option.value_name,
                             "write the schedule for the largest size: .json is ours, and .xml is MSCCL's"};

KeptFor kept_for(const std::optional<Value>& path) {
  if (!path) return KeptFor::nothing;
  return schedule_format_of(path->text) == ScheduleFormat::xml ? KeptFor::runtime : KeptFor::our_format;
}

Duration time_of_file(const std::string& text, const std::string& path, const Topology& topology, RunRequest request,
                      Bytes size) {
  request.schedule = std::make_shared<const StoredSchedule>(parse_schedule(text, path, topology, request.collective));
  request.root = request.schedule->root();
  request.sizes = {size};
  request.options.is_quiet = true;
  return run(topology, request).front().time;
}

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  Topology topology = read_topology(arguments);
  const std::optional<Value> path = arguments.one(file_option);
  RunRequest request = read_request(arguments, topology, path ? std::vector{1_GiB} : std::vector{1_KiB, 1_MiB, 1_GiB});
  Synthesis synthesis = synthesize(topology, request, kept_for(path));
  std::optional<std::string> file;
  if (path) {
    KeptSchedule& kept = *synthesis.kept;
    if (!read_sizes(arguments).empty()) {
      kept.stored.least_size = std::ranges::min(request.sizes);
      kept.stored.most_size = std::ranges::max(request.sizes);
    }
    file = schedule_text(kept.stored, schedule_format_of(path->text), Network{topology}, request);
    if (!kept.time) kept.read_back = time_of_file(*file, path->text, topology, request, kept.size);
  }
  Answer answer = answer_of(arguments, format, [&](Format as) { return report_synthesis(topology, synthesis, as); });
  answer.file = std::move(file);
  return with_scene(std::move(answer), std::move(topology), Rerun{std::move(request)});
}

}  // namespace

Command synthesize_command() {
  return {
      .name = "synthesize",
      .operands = {"TOPOLOGY"},
      .summary = "What is the best schedule for this graph?",
      .details =
          "Makes a schedule for each size, verifies it, times it and shows its gap to the bound. With no size, it\n"
          "takes 1 KiB, 1 MiB and 1 GiB; with --output, 1 GiB.",
      .examples = {"collsim synthesize ascend-910b-cut --library ideal",
                   "collsim synthesize dgx1-v100 --collective all-gather --cut 0:3 --size 256M"},
      .option_groups = request_options_without({algorithm_option.name, schedule_option.name, "matrix"}, {file_option}),
      .makes_a_file = true,
      .execute = execute,
  };
}

}  // namespace collsim
