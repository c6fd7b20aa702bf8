#include "tools/request.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/own_algorithm.h"
#include "sim/analysis/stored_plans.h"
#include "sim/analysis/verify.h"
#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/matrix_csv.h"
#include "sim/formats/nccl/files.h"
#include "sim/formats/schedule_file.h"
#include "sim/libraries/datatypes.h"
#include "sim/report/verdict.h"
#include "sim/schedule/collective_spelling.h"
#include "sim/topology/kinds.h"
#include "tools/options.h"
#include "tools/participants.h"
#include "tools/sizes.h"
#include "tools/surroundings.h"

namespace collsim {
namespace {

constexpr int most_channels = 1024;

constexpr Option datatype_option{"datatype", "TYPE", "as in nccl-tests (default: float); it can rule out NVLS", 'd'};
constexpr Option operation_option{"op", "OP", "as in nccl-tests (default: sum); it can rule out NVLS", 'o'};
constexpr Option matrix_option{"matrix", "FILE", "an uneven all-to-all: a square CSV of sizes, a row a sender"};

constexpr Option launch_option{"launch", "MODE", "process-per-gpu (default), thread-per-gpu or one-thread-many"};

struct Choice {
  std::string_view name;
};

constexpr auto operations = std::to_array<Choice>({{"sum"}, {"prod"}, {"max"}, {"min"}, {"avg"}, {"mulsum"}});

Collective read_collective(const Arguments& arguments) {
  const bool is_uneven = arguments.has(matrix_option);
  const std::optional<Value> value = arguments.one(collective_option);
  const auto& own = arguments.caller.held->algorithms;
  if (!value && is_uneven) return Collective::all_to_all;
  if (!value) return own.empty() ? Collective::all_reduce : own.front()->collective;
  const Collective collective = collective_named(value->text, value->where);
  if (is_uneven && collective != Collective::all_to_all) {
    throw InputError{value->where, fmt::format("--matrix gives the sizes of an all-to-all, not of {}",
                                               name_of(collective_names, collective))};
  }
  return collective;
}

void add_own_algorithms(const Arguments& arguments, RunRequest& request) {
  request.own_algorithms = arguments.caller.held->algorithms;
  for (const auto& own : request.own_algorithms) {
    if (arguments.has(matrix_option)) throw InputError{{"--matrix"}, fmt::format("{} has sizes of its own", own->name)};
    if (own->collective == request.collective) continue;
    throw InputError{fmt::format("{} is for {}, not {}", own->name, name_of(collective_names, own->collective),
                                 name_of(collective_names, request.collective))};
  }
}

SizeMatrix read_matrix(const std::string& path, const HeldInputs& held, const Participants& participants) {
  const std::string* text = held.text(path);
  SizeMatrix matrix = text != nullptr ? parse_matrix(*text, path) : load_matrix(path);
  for (const std::vector<Rank>& group : participants.groups) {
    if (std::ssize(group) == matrix.ranks) continue;
    throw InputError{
        {path},
        fmt::format("the matrix is for {} ranks, but the group has {}; choose ranks with --ranks or --split",
                    matrix.ranks, group.size())};
  }
  return matrix;
}

void warn_of_what_has_no_effect(const Arguments& arguments, LibraryName library) {
  if (library == LibraryName::ideal) {
    for (const Option& option : {version_option, launch_option, env_option}) {
      if (arguments.has(option)) spdlog::warn("--{} has no effect, as the library is ideal", option.name);
    }
    return;
  }
  for (const Setting& setting : read_settings(arguments)) {
    if (!same_name(setting.key, "alpha") && !same_name(setting.key, "reduce_rate")) continue;
    spdlog::warn("{} counts only under --library ideal; {} has constants of its own, which `collsim list` shows",
                 setting.key, name_of(library_names, library));
  }
}

/// The columns of nccl-tests show them whatever the library.
void warn_of_an_idle_datatype_or_op(const Arguments& arguments, LibraryName library, Collective collective) {
  if (same_name(arguments.one(format_option).value_or(Value{}).text, "nccl-tests")) return;
  constexpr std::array reducing{Collective::all_reduce, Collective::reduce_scatter, Collective::reduce};
  for (const Option& option : {datatype_option, operation_option}) {
    if (!arguments.has(option)) continue;
    if (library != LibraryName::nccl) {
      spdlog::warn("-{} has no effect, as the library is {}", option.letter, name_of(library_names, library));
    } else if (option.name == operation_option.name && std::ranges::count(reducing, collective) == 0) {
      spdlog::warn("-o has no effect, as {} reduces nothing", name_of(collective_names, collective));
    }
  }
}

/// The file says which collective it is and, by what it computes, which rank is the root. Options may only agree.
void read_schedule(const Arguments& arguments, const Topology& topology, RunRequest& request) {
  const std::string path = arguments.one(schedule_option)->text;
  if (arguments.has(matrix_option)) throw InputError{{"--matrix"}, "a schedule file has sizes of its own"};
  const std::optional<Collective> asked =
      arguments.has(collective_option) ? std::optional{request.collective} : std::nullopt;
  request.schedule = std::make_shared<const StoredSchedule>(load_schedule(path, topology, asked));
  const StoredSchedule& stored = *request.schedule;
  if (stored.flaw) return;
  if (asked && asked != stored.collective)
    throw InputError{{"--collective"}, fmt::format("{} is for {}", path, name_of(collective_names, stored.collective))};
  const std::optional<Value> root = arguments.one(root_option);
  if (root && has_root(stored.collective) && root->text != std::to_string(stored.root()))
    throw InputError{root->where, fmt::format("the root of {} is {}", path, stored.root())};

  request.collective = stored.collective;
  request.root = stored.root();
  request.algorithm = result_name(stored);
  for (const std::string& warning : stored.warnings) spdlog::warn("{}: {}", path, warning);
}

void warn_of_sizes_out_of_range(const StoredSchedule& stored, const std::vector<Bytes>& sizes) {
  const Bytes least = stored.least_size.value_or(Bytes{});
  const Bytes most = stored.most_size.value_or(Bytes::infinite());
  if (std::ranges::all_of(sizes, [&](Bytes size) { return least <= size && size <= most; })) return;
  spdlog::warn("{} is meant for sizes from {} {}; it is timed at the others all the same", stored.path, readable(least),
               stored.most_size ? "to " + readable(most) : "on");
}

/// In place of the request's, whose collective and root it must have.
void read_further_schedule(const Value& path, const Topology& topology, RunRequest& request) {
  request.schedule = std::make_shared<const StoredSchedule>(load_schedule(path.text, topology, request.collective));
  const StoredSchedule& stored = *request.schedule;
  if (stored.flaw) return;
  if (stored.collective != request.collective || stored.root() != request.root)
    throw InputError{path.where, fmt::format("{} has another collective or root than the first file", path.text)};
  for (const std::string& warning : stored.warnings) spdlog::warn("{}: {}", path.text, warning);
  warn_of_sizes_out_of_range(stored, request.sizes);
}

void warn_of_relays(const Topology& topology, const RunRequest& request) {
  const Verdict verdict = verify(topology, request);
  if (!verdict.relayed.empty()) spdlog::warn("{}: {}", request.schedule->path, describe_relays(topology, verdict));
}

}  // namespace

LibraryOptions read_library_options(const Arguments& arguments, LibraryName usual) {
  LibraryOptions options{.name = read_library_name(arguments)};
  if (const auto value = arguments.one(version_option)) options.version = value->text;
  if (const auto value = arguments.one(launch_option))
    options.launch = row_named(launch_modes, value->text, "launch mode", value->where).value;
  for (const Value& value : arguments.all(env_option)) options.environment.push_back(value.text);
  if (const auto value = arguments.one(datatype_option))
    options.datatype = row_named(datatypes, value->text, "datatype", value->where).name;
  if (const auto value = arguments.one(operation_option))
    options.operation = row_named(operations, value->text, "op", value->where).name;
  warn_of_what_has_no_effect(arguments, options.name.value_or(usual));
  if (options.name.value_or(usual) == LibraryName::nccl) load_nccl_files(options);
  return options;
}

OptionGroup library_options() { return {"Library", {library_option, version_option, launch_option, env_option}}; }

std::vector<OptionGroup> request_options(const Option& algorithm, const std::vector<Option>& more_sizes,
                                         const Option& format) {
  OptionGroup sizes = size_options();
  sizes.options.insert(sizes.options.end(), more_sizes.begin(), more_sizes.end());
  return {{"Collective",
           {collective_option, algorithm, schedule_option, channels_option, root_option, matrix_option, datatype_option,
            operation_option}},
          library_options(),
          sizes,
          rank_options(),
          topology_options(),
          surroundings_options(),
          simulation_options(),
          output_options(format)};
}

std::vector<OptionGroup> request_options_without(const std::vector<std::string_view>& names,
                                                 const std::vector<Option>& own) {
  std::vector<OptionGroup> groups = request_options();
  for (OptionGroup& group : groups) {
    std::erase_if(group.options, [&](const Option& option) { return std::ranges::count(names, option.name) > 0; });
    for (const Option& option : own) std::ranges::replace(group.options, option.name, option, &Option::name);
  }
  return groups;
}

RunRequest read_request(const Arguments& arguments, const Topology& topology, std::vector<Bytes> usual_sizes) {
  RunRequest request{.collective = read_collective(arguments),
                     .sizes = read_sizes(arguments),
                     .library = read_library_options(arguments, topology.library),
                     .options = read_simulation_options(arguments)};
  if (arguments.has(schedule_option)) read_schedule(arguments, topology, request);
  add_own_algorithms(arguments, request);
  warn_of_an_idle_datatype_or_op(arguments, request.library.name.value_or(topology.library), request.collective);
  if (const std::optional<Value> value = arguments.one(algorithm_option)) request.algorithm = value->text;
  if (const std::optional<Value> value = arguments.one(channels_option)) {
    request.channels = static_cast<int>(parse_integer(value->text, 1, most_channels, "the count", value->where));
  }

  request.options.surroundings = read_surroundings(arguments, topology, request.library);
  request.participants = read_participants(arguments, topology, request);
  if (const std::optional<Value> value = arguments.one(matrix_option)) {
    request.matrix = read_matrix(value->text, *arguments.caller.held, request.participants);
    usual_sizes = {request.matrix->largest_row()};
  }
  if (request.collective == Collective::barrier) usual_sizes = {Bytes{}};
  if (request.sizes.empty()) request.sizes = std::move(usual_sizes);
  if (request.schedule && !request.schedule->flaw) warn_of_sizes_out_of_range(*request.schedule, request.sizes);
  return request;
}

RunRequest read_single_request(const Arguments& arguments, const Topology& topology, std::vector<Bytes> usual_sizes) {
  if (arguments.has(schedule_option) && arguments.has(algorithm_option))
    throw InputError{{"--schedule"}, "it runs in place of --algorithm; `collsim compare` takes both"};
  RunRequest request = read_request(arguments, topology, std::move(usual_sizes));
  if (request.schedule) warn_of_relays(topology, request);
  return request;
}

std::vector<std::shared_ptr<const StoredSchedule>> read_all_schedules(const Arguments& arguments,
                                                                      const Topology& topology, RunRequest request) {
  std::vector<std::shared_ptr<const StoredSchedule>> all;
  std::set<std::string> names;
  for (const Value& path : arguments.all(schedule_option)) {
    if (!all.empty()) read_further_schedule(path, topology, request);
    if (!names.insert(result_name(*request.schedule)).second)
      throw InputError{path.where, fmt::format("two files are called {}; rename one", result_name(*request.schedule))};
    if (request.schedule->flaw) throw WrongSchedule{*request.schedule, *request.schedule->flaw};
    warn_of_relays(topology, request);
    all.push_back(request.schedule);
  }
  return all;
}

}  // namespace collsim
