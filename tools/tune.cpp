#include "sim/analysis/tune/tune.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/formats/nccl/files.h"
#include "sim/report/tuning.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/participants.h"
#include "tools/request.h"

namespace collsim {
namespace {

constexpr Option file_option{output_option.name, output_option.value_name,
                             "write the rules for NCCL's example tuner plugin"};
constexpr Option only_option{collective_option.name, collective_option.value_name,
                             "only this one (default: the five in which NCCL has a choice)"};

constexpr nccl::Version first_with_plugin{27};

std::vector<Bytes> usual_sizes() {
  std::vector<Bytes> sizes{1_KiB};
  while (sizes.back() < 8_GiB) sizes.push_back(2 * sizes.back());
  return sizes;
}

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const Topology topology = read_topology(arguments);
  const RunRequest request = read_request(arguments, topology, usual_sizes());
  const Tuning tuning =
      tune(topology, request, arguments.has(only_option) ? std::vector{request.collective} : std::vector<Collective>{});

  const std::optional<Value> path = arguments.one(file_option);
  if (path && tuning.version.minor < first_with_plugin.minor) {
    spdlog::warn("the plugin that reads {} comes with NCCL from {} on; with {}, use the NCCL_* settings", path->text,
                 to_string(first_with_plugin), to_string(tuning.version));
  }
  Answer answer = answer_of(arguments, format, [&](Format as) {
    return report_tuning(topology, tuning, path ? std::optional{path->text} : std::nullopt, as);
  });
  answer.file = tuner_config_text(
      tuning.config, fmt::format("For NCCL {}, {} of {}, on {}. Written by collsim tune.", to_string(tuning.version),
                                 request.library.operation, request.library.datatype, topology.name));
  return answer;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .operands = {"TOPOLOGY"},
      .summary = "Which NCCL settings should I use?",
      .details =
          "Searches algorithm, protocol and channels for each collective and size, and keeps NCCL's choice where the "
          "gain is within the model's error. With no size, it sweeps 1 KiB to 8 GiB.",
      .examples = {"collsim tune dgx-h100 --set nodes=4 --collective all-reduce",
                   "collsim tune dgx-a100 --set nodes=2 --size 1M,16M --output nccl_tuner.conf"},
      .option_groups = request_options_without({algorithm_option.name, schedule_option.name, channels_option.name,
                                                root_option.name, "matrix", "background", "job", "jitter", "trials"},
                                               {file_option, only_option}),
      .makes_a_file = true,
      .execute = execute,
  };
}

}  // namespace collsim
