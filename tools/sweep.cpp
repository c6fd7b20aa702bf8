#include "tools/sweep.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/sweep/sweep.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/price_list.h"
#include "sim/report/page/page.h"
#include "sim/report/sweep.h"
#include "sim/topology/document.h"
#include "tools/design_arguments.h"
#include "tools/messages.h"
#include "tools/slurm.h"

namespace collsim {
namespace {

constexpr int most_threads = 65'536;
/// Slurm's default MaxArraySize allows 1,001.
constexpr std::size_t usual_tasks = 1000;
/// The working folder is more likely than the cache to be shared with a cluster's nodes.
constexpr const char* folder_for_slurm = "collsim-sweeps";

constexpr Option vary_option{"vary", "KEY=A,B,C", "try each value of a parameter, or each machine; repeatable", 0,
                             true};
constexpr Option prices_option{"prices", "FILE", "a price list, for costs and the Pareto front"};
constexpr Option target_option{"target", "FIGURE=VALUE", "such as time=5ms, or days=30 for a plan; repeatable", 0,
                               true};
constexpr Option threads_option{"threads", "N", "use at most so many cores (default: all)"};
constexpr Option keep_option{"keep", "FOLDER", "keep finished rows there for good (default: in a cache until the end)"};
constexpr Option slurm_option{"slurm", "ACTION",
                              "submit the sweep as a job array and wait; or script, and later merge"};
constexpr Option tasks_option{"tasks", "N", "of the job array (default: one a design, up to 1,000)"};
constexpr Option task_option{"task", "I", "be task I, from 0: keep its rows, and print nothing"};

/// With the output's options, these change no row.
constexpr std::array handling_options{prices_option, target_option, threads_option, keep_option,
                                      slurm_option,  tasks_option,  task_option};

enum class SlurmAction : std::uint8_t { submit, script, merge };
constexpr auto slurm_actions = std::to_array<Named<SlurmAction>>(
    {{"submit", SlurmAction::submit}, {"script", SlurmAction::script}, {"merge", SlurmAction::merge}});

/// Whether the first operand is like "a.yaml,b.yaml".
bool lists_machines(const Arguments& arguments) {
  const std::string& operand = arguments.operands.front();
  std::error_code unreadable;
  return operand.find(',') != std::string::npos && arguments.caller.held->topology(operand) == nullptr &&
         !std::filesystem::exists(operand, unreadable);
}

Arguments with_machines_varied(Arguments arguments) {
  if (!lists_machines(arguments)) return arguments;
  const Value machines{"machine=" + arguments.operands.front(), {"TOPOLOGY"}};
  arguments.operands.front() = parse_variation(machines.text, machines.where).values.front();
  arguments.options.emplace_hint(arguments.options.lower_bound(vary_option.name), vary_option.name, machines);
  return arguments;
}

std::vector<std::string> bases_of(const std::string& machine, const HeldInputs& held) {
  try {
    yaml::Reader reader;
    const yaml::Value* tree = held.topology(machine);
    return (tree != nullptr ? adopt_document(reader, *tree, machine) : read_document(reader, machine)).bases;
  } catch (const InputError&) {
    return {};  // It is another tool's file, or its designs have failed.
  }
}

bool is_sweep(const Arguments& arguments) {
  return arguments.has(vary_option) || lists_machines(arguments) ||
         std::ranges::any_of(handling_options, [&](const Option& option) { return arguments.has(option); });
}

Designs read_designs(const Arguments& arguments) {
  std::vector<Variation> variations;
  for (const Value& value : arguments.all(vary_option)) variations.push_back(parse_variation(value.text, value.where));
  return Designs{std::move(variations)};
}

Wishes read_wishes(const Arguments& arguments, Timed timed) {
  Wishes wishes;
  if (const std::optional<Value> path = arguments.one(prices_option)) {
    const std::string* text = arguments.caller.held->text(path->text);
    wishes.prices = text != nullptr ? parse_price_list(*text, path->text) : load_price_list(path->text);
  }
  for (const Value& value : arguments.all(target_option))
    wishes.targets.push_back(parse_target(value.text, timed, value.where));
  return wishes;
}

std::optional<int> read_number(const Arguments& arguments, const Option& option, int least, std::size_t most) {
  const std::optional<Value> value = arguments.one(option);
  if (!value) return std::nullopt;
  return static_cast<int>(
      parse_integer(value->text, least, static_cast<std::int64_t>(most), "the number", value->where));
}

/// What all designs have in common, and all that their rows depend on.
Arguments without_handling(Arguments arguments) {
  for (const Option& option : handling_options) arguments.options.erase(std::string{option.name});
  for (const Option& option : {format_option, output_option}) arguments.options.erase(std::string{option.name});
  return arguments;
}

class SweepCommand {
 public:
  SweepCommand(const Command& command, const Stages& stages, const Arguments& arguments)
      : command_{command},
        stages_{stages},
        arguments_{arguments},
        common_{without_handling(arguments)},
        designs_{read_designs(arguments)},
        format_{read_format(arguments)},
        wishes_{read_wishes(arguments, stages.timed)},
        tasks_{std::min<std::size_t>(designs_.size(),
                                     read_number(arguments, tasks_option, 1, most_designs).value_or(usual_tasks))} {}

  Answer execute() {
    const std::optional<int> task = read_number(arguments_, task_option, 0, tasks_ - 1);
    std::optional<SlurmAction> action;
    if (const std::optional<Value> value = arguments_.one(slurm_option))
      action = row_named(slurm_actions, value->text, "action", value->where).value;
    if (task && action) throw InputError{{"--task"}, "Slurm's tasks get it from the script; leave it or --slurm out"};
    if (arguments_.has(tasks_option) && !task && !action)
      throw InputError{{"--tasks"}, "it divides a sweep for --slurm or --task; give one of those, or leave it out"};

    const std::optional<Value> keep = arguments_.one(keep_option);
    if ((keep || task || action) && !caller_.held->empty())
      throw InputError{"--keep, --slurm and --task need every input to be in a file, and some here are in memory"};

    Inputs inputs = inputs_of(command_, common_, designs_);
    if (!task) require_a_sound_design(designs_, question());
    if (!keep && !task && !action) return run_from_cache(std::move(inputs));

    const Journal journal{keep ? keep->text : folder_for_slurm, std::move(inputs)};
    if (action) return run_on_slurm(*action, journal);
    if (!task) return report(run_here(&journal));
    run_here(&journal, {static_cast<std::size_t>(*task), tasks_});
    return {""};
  }

 private:
  Question question() const {
    const auto own_arguments = [this](const Design& design) {
      caller_.check_for_stop();
      Arguments own = arguments_for(design, command_, common_);
      own.options.emplace(format_option.name, Value{"json"});
      own.caller.wants_json = false;
      return own;
    };
    return {[this, own_arguments](const Design& design) { return stages_.build(own_arguments(design)); },
            [this, own_arguments](const Design& design, const Topology& topology) {
              return [run = stages_.prepare(own_arguments(design), topology).run] { return run().text; };
            }};
  }

  std::vector<DesignOutcome> run_here(const Journal* journal, Share share = {}) {
    return sweep(designs_, question(), {journal, caller_.designs, threads_, share});
  }

  Answer run_from_cache(Inputs inputs) {
    const std::optional<Journal> journal =
        caller_.program.empty() ? std::nullopt : Journal::in_cache(std::move(inputs));
    Answer answer = report(run_here(journal ? &*journal : nullptr));
    if (journal) answer.when_delivered = [journal] { journal->discard(); };
    return answer;
  }

  Answer run_on_slurm(SlurmAction action, const Journal& journal) {
    Arguments of_a_task = common_;
    of_a_task.options.emplace(keep_option.name, Value{journal.folder().parent_path().string()});
    const JobArray array{caller_, words_of(command_, of_a_task), journal, designs_.size(), tasks_};
    if (action == SlurmAction::script) return array.script();
    if (action == SlurmAction::submit) array.run();
    return report(array.outcomes());
  }

  Bases bases() const {
    Bases bases;
    for (std::size_t index = 0; wishes_.prices && index < designs_.size(); ++index) {
      const std::string machine = machine_of(designs_[index]);
      if (!bases.contains(machine))
        bases[machine] = bases_of(machine.empty() ? common_.operands.front() : machine, *caller_.held);
    }
    return bases;
  }

  Answer report(const std::vector<DesignOutcome>& outcomes) const {
    bool found_nothing = false;
    Answer answer = answer_of(arguments_, format_, [&](Format format) {
      SweepReport made = report_sweep(designs_, outcomes, wishes_, format, bases());
      found_nothing = made.found_nothing;
      return std::move(made.text);
    });
    answer.is_no = found_nothing;
    const std::optional<std::size_t> leader = answer.json.empty() ? std::nullopt : leading_design(answer.json);
    if (!leader) return answer;
    const Arguments own = arguments_for(designs_[*leader], command_, common_);
    Topology topology = stages_.build(own);
    std::optional<Rerun> rerun = stages_.prepare(own, topology).rerun;
    return with_scene(std::move(answer), std::move(topology), std::move(rerun));
  }

  const Command& command_;
  const Stages& stages_;
  const Arguments& arguments_;
  const Caller& caller_ = arguments_.caller;
  Arguments common_;
  Designs designs_;
  Format format_;
  Wishes wishes_;
  std::size_t tasks_;
  std::optional<int> threads_ = read_number(arguments_, threads_option, 1, most_threads);
};

/// Most designs have the same things to warn of.
Answer sweep_and_warn_once(const Command& command, const Stages& stages, const Arguments& arguments) {
  Answer answer{""};
  std::set<std::string> said;
  listen_to(
      [&] {
        answer = SweepCommand{command, stages, arguments}.execute();
      },
      [&](const Message& message) { return said.emplace(message.text).second; });
  return answer;
}

}  // namespace

Command with_sweeps(Command command, Stages stages) {
  OptionGroup& group = command.option_groups.emplace_back(OptionGroup{"Sweep", {vary_option}});
  group.options.insert(group.options.end(), handling_options.begin(), handling_options.end());
  command.counts_designs = is_sweep;
  command.execute = [command, stages = std::move(stages)](const Arguments& arguments) -> Answer {
    if (is_sweep(arguments)) return sweep_and_warn_once(command, stages, with_machines_varied(arguments));
    Topology topology = stages.build(arguments);
    Simulation simulation = stages.prepare(arguments, topology);
    Answer answer = simulation.run();
    return with_scene(std::move(answer), std::move(topology), std::move(simulation.rerun));
  };
  return command;
}

}  // namespace collsim
