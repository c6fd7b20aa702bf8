#include "tools/pages.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "sim/analysis/plan/job_recording.h"
#include "sim/analysis/recording/record.h"
#include "sim/analysis/stored_plans.h"
#include "sim/core/escaping.h"
#include "sim/core/names.h"
#include "sim/report/page/page.h"
#include "tools/answers.h"
#include "tools/messages.h"
#include "tools/options.h"

namespace collsim {
namespace {

constexpr std::string_view html = "html";
constexpr std::string_view perfetto = "perfetto";

constexpr auto with_a_page =
    std::to_array<std::string_view>({"run", "compare", "explain", "synthesize", "faults", "replay", "plan", "check"});

struct Formats {
  std::vector<std::string_view> names;
  std::string_view help;
};

Formats formats_of(const Command& command) {
  if (command.name == "run") {
    return {{"table", "json", "csv", "nccl-tests", html, perfetto},
            "table (default), json, csv, nccl-tests, html or perfetto"};
  }
  return {{"table", "json", "csv", html, perfetto}, "table (default), json, csv, html or perfetto"};
}

std::string command_line_of(const Command& command, const Arguments& arguments) {
  std::string line = fmt::format("collsim {}", command.name);
  for (const std::string& operand : arguments.operands) line += ' ' + as_shell_word(operand);
  for (const auto& [name, value] : arguments.options) {
    if (name != format_option.name && name != output_option.name)
      line += fmt::format(" --{}{}", name, value.text.empty() ? "" : ' ' + as_shell_word(value.text));
  }
  return line;
}

/// `--output` is the page's, unless it names a schedule file for `synthesize` to make.
Arguments asking_for_json(Arguments arguments) {
  arguments.options.find(format_option.name)->second.text = "json";
  arguments.caller.wants_json = true;
  if (const std::optional<Value> path = arguments.one(output_option)) {
    const std::string extension = std::filesystem::path{path->text}.extension().string();
    if (!same_name(extension, ".json") && !same_name(extension, ".xml"))
      arguments.options.erase(std::string{output_option.name});
  }
  return arguments;
}

std::optional<Recording> record_take(const Take& take, const Rerun& rerun, const Network& network, Progress* progress) {
  RunRequest request = rerun.request;
  request.options.progress = progress;
  if (rerun.traffic) return record(network, *rerun.traffic, request.options);
  request.algorithm = take.algorithm;
  for (const auto& schedule : rerun.schedules) {
    if (result_name(*schedule) == take.algorithm) request.schedule = schedule;
  }
  return record(network, request, take.size);
}

Command with_page(Command command) {
  const Formats choices = formats_of(command);
  for (OptionGroup& group : command.option_groups) {
    for (Option& option : group.options) {
      if (option.name == format_option.name) option.help = choices.help;
    }
  }
  command.execute = [command, names = choices.names](const Arguments& arguments) {
    const std::optional<Value> asked = arguments.one(format_option);
    if (!asked) return command.execute(arguments);
    const auto format =
        std::ranges::find_if(names, [&](std::string_view name) { return same_name(name, asked->text); });
    if (format == names.end()) refuse_unknown("format", asked->text, names, asked->where);
    if (*format != html && *format != perfetto) return command.execute(arguments);

    Answer answer = command.execute(asking_for_json(arguments));
    // A sweep's job script, or the silence of one of its tasks, is no answer to draw.
    if (!answer.json.empty())
      answer.text = draw(*format == html ? Drawing::page : Drawing::timeline, command, arguments, answer);
    return answer;
  };
  return command;
}

}  // namespace

std::vector<Command> with_pages(std::vector<Command> commands) {
  for (Command& command : commands) {
    if (has_page(command)) command = with_page(command);
  }
  return commands;
}

bool has_page(const Command& command) { return std::ranges::count(with_a_page, command.name) > 0; }

std::string draw(Drawing drawing, const Command& command, const Arguments& arguments, const Answer& answer) {
  PageSource source{command.name, command_line_of(command, arguments), answer.json};
  std::optional<Network> network;
  if (answer.topology) source.graph = &network.emplace(*answer.topology);
  if (answer.rerun && !answer.rerun->job) {
    source.record = [&](const Take& take) {
      return record_take(take, *answer.rerun, *network, arguments.caller.progress);
    };
  }
  std::string text;
  const auto write = [&] {
    JobRecording job;
    if (answer.rerun && answer.rerun->job) {
      answer.rerun->job(*answer.topology, arguments.caller.progress, job);
      source.job = &job;
    }
    text = drawing == Drawing::page ? report_page(source) : report_perfetto(source);
  };
  // The runs have given their warnings once.
  listen_to(write, [](const Message& /*message*/) { return false; });
  return text;
}

}  // namespace collsim
