#include "sim/analysis/explain/explain.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "sim/analysis/recording/record.h"
#include "sim/analysis/run.h"
#include "sim/report/explanation.h"
#include "sim/report/steps.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"

namespace collsim {
namespace {

constexpr Option steps_option{"steps", "", "print each step of a small run, and the buffers after it"};

std::string steps_text(const Topology& topology, RunRequest request) {
  const std::vector<Result> results = run(topology, request);
  const Network network{topology};
  request.options.is_quiet = true;
  std::string text;
  for (const Result& result : results) {
    request.algorithm = result.algorithm;
    const std::optional<Recording> recording = record(network, request, result.size);
    if (!recording) {
      throw InputError{{"--steps"},
                       fmt::format("over {} transfers are under way at once; take fewer ranks", most_legs_recorded)};
    }
    text += (text.empty() ? "" : "\n") + report_steps(topology, result, *recording);
  }
  return text;
}

/// For each of the algorithms that the request names, where a run would keep only the fastest.
std::string steps_of_each(const Topology& topology, RunRequest request) {
  if (request.schedule) return steps_text(topology, request);
  std::vector<std::string> names;
  boost::split(names, request.algorithm, boost::is_any_of(","));
  std::string text;
  for (const std::string& name : names) {
    request.algorithm = name;
    text += (text.empty() ? "" : "\n") + steps_text(topology, request);
    request.options.is_quiet = true;
  }
  return text;
}

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  Topology topology = read_topology(arguments);
  RunRequest request = read_single_request(arguments, topology, {1_GiB});
  if (arguments.has(steps_option)) {
    if (format != Format::table)
      throw InputError{{"--steps"}, "it prints text; --format html has the steps without it"};
    return steps_of_each(topology, request);
  }
  const auto explanations = explain(topology, request);
  Answer answer =
      answer_of(arguments, format, [&](Format as) { return report_explanations(topology, explanations, as); });
  return with_scene(std::move(answer), std::move(topology), Rerun{std::move(request)});
}

}  // namespace

Command explain_command() {
  std::vector<OptionGroup> option_groups = request_options();
  option_groups.push_back({"Teaching", {steps_option}});
  return {
      .name = "explain",
      .operands = {"TOPOLOGY"},
      .summary = "Why that long, and what would make it faster?",
      .details =
          "Says where the time goes, which links limit it and how far it is from the bound, and simulates\n"
          "upgrades to find the best. With no size, it explains 1 GiB.",
      .examples = {"collsim explain dgx-h100", "collsim explain dgx-h100 --set nodes=2 --algorithm ring --size 4K,1G",
                   "collsim explain fat-tree --collective all-to-all --degrade leaf0:spine0=0.5",
                   "collsim explain ring --set ranks=4 --algorithm ring --size 4M --steps"},
      .option_groups = std::move(option_groups),
      .execute = execute,
  };
}

}  // namespace collsim
