#include "tools/pages.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/check/trial.h"
#include "sim/analysis/recording/record.h"
#include "sim/core/names.h"
#include "sim/formats/traffic_csv.h"
#include "sim/report/page/page.h"
#include "tools/plan.h"
#include "tools/request.h"
#include "tools/site.h"
#include "tools/surroundings.h"

namespace collsim {
namespace {

constexpr std::string_view html = "html";
constexpr std::string_view perfetto = "perfetto";

/// What a page can show beside the command's own answer.
enum class Scenery : std::uint8_t {
  collective,  ///< The topology, and the run of a collective on it.
  traffic,     ///< The topology, and the run of the second operand.
  cluster,     ///< The topology alone. Some of the settings are a workload's.
  logged,      ///< The topology alone, with as many nodes as the logs have.
};

constexpr auto sceneries = std::to_array<Named<Scenery>>({{"run", Scenery::collective},
                                                          {"compare", Scenery::collective},
                                                          {"explain", Scenery::collective},
                                                          {"synthesize", Scenery::collective},
                                                          {"faults", Scenery::collective},
                                                          {"replay", Scenery::traffic},
                                                          {"plan", Scenery::cluster},
                                                          {"check", Scenery::logged}});

bool has_a_run(Scenery scenery) { return scenery == Scenery::collective || scenery == Scenery::traffic; }

struct Formats {
  std::vector<std::string_view> names;
  std::string_view help;
};

Formats formats_of(const Command& command, Scenery scenery) {
  if (command.name == "run") {
    return {{"table", "json", "csv", "nccl-tests", html, perfetto},
            "table (default), json, csv, nccl-tests, html or perfetto"};
  }
  if (has_a_run(scenery))
    return {{"table", "json", "csv", html, perfetto}, "table (default), json, csv, html or perfetto"};
  return {{"table", "json", "csv", html}, "table (default), json, csv or html"};
}

/// The inputs are read a second time, and have given their warnings once.
class Quiet {
 public:
  Quiet() { spdlog::set_level(spdlog::level::err); }
  Quiet(const Quiet&) = delete;
  Quiet& operator=(const Quiet&) = delete;
  ~Quiet() { spdlog::set_level(level_); }

 private:
  spdlog::level::level_enum level_ = spdlog::get_level();
};

std::string command_line_of(const Command& command, const Arguments& arguments) {
  std::string line = fmt::format("collsim {} {}", command.name, fmt::join(arguments.operands, " "));
  for (const auto& [name, value] : arguments.options) {
    if (name != format_option.name && name != output_option.name)
      line += fmt::format(" --{}{}{}", name, value.text.empty() ? "" : " ", value.text);
  }
  return line;
}

/// `--output` is the page's, unless it names a schedule file for `synthesize` to make.
Arguments asking_for_json(Arguments arguments) {
  arguments.options.find(format_option.name)->second.text = "json";
  if (const std::optional<Value> path = arguments.one(output_option)) {
    const std::string extension = std::filesystem::path{path->text}.extension().string();
    if (!same_name(extension, ".json") && !same_name(extension, ".xml"))
      arguments.options.erase(std::string{output_option.name});
  }
  return arguments;
}

std::optional<Recording> record_take(const Take& take, Scenery scenery, const Arguments& arguments,
                                     const Network& network) {
  const Topology& topology = network.topology();
  if (scenery == Scenery::traffic) {
    SimulationOptions options = read_simulation_options(arguments);
    options.surroundings = read_surroundings(arguments, topology, {.name = LibraryName::ideal});
    return record(network, load_traffic(arguments.operands[1], topology), options);
  }
  RunRequest request = read_request(arguments, topology, {take.size});
  request.algorithm = take.algorithm;
  return record(network, request, take.size);
}

Topology topology_shown(Scenery scenery, const Arguments& arguments) {
  if (scenery == Scenery::cluster) return read_plan_topology(arguments);
  if (scenery != Scenery::logged) return read_topology(arguments);
  const std::vector<checking::Trial> trials = checking::trials_of(read_site(arguments), read_logs(arguments));
  return *std::ranges::max_element(trials, {}, &checking::Trial::nodes)->topology;
}

std::string draw(PageSource source, Scenery scenery, const Arguments& arguments,
                 std::string (*report)(const PageSource&)) {
  if (arguments.has({"vary"})) return report(source);
  const Quiet quiet;
  const Topology topology = topology_shown(scenery, arguments);
  const Network network{topology};
  source.graph = &network;
  if (has_a_run(scenery))
    source.record = [&](const Take& take) { return record_take(take, scenery, arguments, network); };
  return report(source);
}

Command with_page(Command command, Scenery scenery) {
  const Formats choices = formats_of(command, scenery);
  for (OptionGroup& group : command.option_groups) {
    for (Option& option : group.options) {
      if (option.name == format_option.name) option.help = choices.help;
    }
  }
  command.execute = [command, scenery, names = choices.names](const Arguments& arguments) {
    const std::optional<Value> asked = arguments.one(format_option);
    if (!asked) return command.execute(arguments);
    const auto format =
        std::ranges::find_if(names, [&](std::string_view name) { return same_name(name, asked->text); });
    if (format == names.end()) refuse_unknown("format", asked->text, names, asked->where);
    if (*format != html && *format != perfetto) return command.execute(arguments);

    Answer answer = command.execute(asking_for_json(arguments));
    // A sweep's job script, or the silence of one of its tasks, is no answer to draw.
    if (answer.text.starts_with('{')) {
      answer.text = draw({command.name, command_line_of(command, arguments), answer.text}, scenery, arguments,
                         *format == html ? report_page : report_perfetto);
    }
    return answer;
  };
  return command;
}

}  // namespace

std::vector<Command> with_pages(std::vector<Command> commands) {
  for (Command& command : commands) {
    for (const auto& [name, scenery] : sceneries) {
      if (name == command.name) command = with_page(command, scenery);
    }
  }
  return commands;
}

}  // namespace collsim
