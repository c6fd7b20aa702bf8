#include "sim/analysis/calibrate/calibrate.h"

#include <algorithm>
#include <filesystem>

#include <spdlog/spdlog.h>

#include "sim/core/quantity_text.h"
#include "sim/report/calibration.h"
#include "sim/topology/constants.h"
#include "sim/topology/scenario_files.h"
#include "tools/answers.h"
#include "tools/command.h"
#include "tools/site.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

constexpr Option file_option{output_option.name, output_option.value_name, "write the calibrated topology there"};
constexpr Option constant_option{"constant", "NAME", "fit only this one from `collsim list`; repeatable", 0, true};
constexpr Option caution_option{"caution", "FACTOR", "how hard constants are held to their old values (default: 1)"};

checking::CalibrationSettings read_fit(const Arguments& arguments) {
  checking::CalibrationSettings settings;
  for (const Value& value : arguments.all(constant_option))
    settings.constants.emplace_back(constant_named(value.text, value.where).name);
  if (const std::optional<Value> value = arguments.one(caution_option))
    settings.caution *= parse_positive(value->text, "the caution", value->where);
  return settings;
}

Origin origin_of(const Arguments& arguments, const fs::path& output) {
  Origin origin{arguments.operands.front(), read_settings(arguments)};
  for (const Value& value : arguments.all({"cut"})) origin.cuts.push_back(value.text);
  for (const Value& value : arguments.all({"degrade"})) origin.degradations.push_back(value.text);
  if (find_bundled(scenario_files(), origin.topology) == nullptr) {
    std::error_code is_a_pipe;
    origin.topology = fs::path{"."} / fs::relative(origin.topology, fs::absolute(output).parent_path(), is_a_pipe);
  }
  return origin;
}

std::string as_settings(const checking::Calibration& calibration) {
  std::string text;
  for (const checking::CalibratedConstant& constant : calibration.constants) {
    if (constant.after != constant.before)
      text += fmt::format(" --set {}={}", constant.name, constant_text(constant_named(constant.name), constant.after));
  }
  return text.empty() ? "" : " with" + text;
}

std::string file_text(const Arguments& arguments, const checking::Site& site, const checking::Calibration& calibration,
                      const std::string& path) {
  if (arguments.caller.held->topology(arguments.operands.front()) != nullptr) return explicit_file(calibration);
  try {
    Topology topology = site.topology;
    site.add_faults(topology);
    calibration.apply_to(topology);
    if (std::optional<std::string> text = extending_file(calibration, origin_of(arguments, path), topology, path))
      return *text;
  } catch (const InputError&) {
    // A fault is in a node that only the logs add.
  }
  spdlog::warn(
      "{} can't extend {} as it was given, so it lists every link and has no parameters; for another size of cluster, "
      "use the original{}",
      path, arguments.operands.front(), as_settings(calibration));
  return explicit_file(calibration);
}

Answer execute(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const checking::CalibrationSettings settings = read_fit(arguments);
  const std::optional<Value> path = arguments.one(file_option);
  const checking::Site site = read_site(arguments);
  const checking::Calibration calibration = checking::calibrate(site, read_logs(arguments), settings);
  Answer answer = answer_of(arguments, format, [&](Format as) { return report_calibration(calibration, as); });
  if (path) answer.file = file_text(arguments, site, calibration, path->text);
  return answer;
}

std::vector<OptionGroup> options() {
  std::vector<OptionGroup> groups = site_options(file_option);
  groups.insert(groups.begin(), {"Fit", {constant_option, caution_option}});
  return groups;
}

}  // namespace

Command calibrate_command() {
  return {
      .name = "calibrate",
      .operands = {"TOPOLOGY", "LOG..."},
      .summary = "Fit the model to my cluster.",
      .details =
          "Fits the machine's constants to logs of nccl-tests or hccl_test, which it reads as `check` does. It prints\n"
          "the error before and after, and with --output writes a topology file that any command takes.",
      .examples = {"collsim calibrate dgx-h100 examples/simulated-all-reduce.log --set nics=4"},
      .option_groups = options(),
      .makes_a_file = true,
      .execute = execute,
  };
}

}  // namespace collsim
