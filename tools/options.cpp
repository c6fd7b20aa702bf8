#include "tools/options.h"

#include <array>
#include <cstdint>
#include <vector>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/faults.h"
#include "sim/topology/load.h"
#include "tools/sizes.h"

namespace collsim {
namespace {

constexpr int most_channels = 1024;
constexpr std::int64_t largest_seed = std::int64_t{1} << 53;

constexpr Option set_option{"set", "KEY=VALUE", "change a parameter of the topology; repeatable", 0, true};
constexpr Option cut_option{"cut", "A[:B]", "remove a device, or the link between two; repeatable", 0, true};
constexpr Option degrade_option{"degrade", "A[:B]=FACTOR",
                                "scale the bandwidth of a device's links, or of one link; repeatable", 0, true};

constexpr Option collective_option{"collective", "NAME", "one from `collsim list` (default: all-reduce)"};
constexpr Option algorithm_option{"algorithm", "NAME",
                                  "one from `collsim list`, or auto (default): the fastest at each size"};
constexpr Option channels_option{"channels", "K", "run K copies at once, on 1/K of the data each (default: 1)"};
constexpr Option datatype_option{"datatype", "TYPE", "as in nccl-tests; it does not change ideal's times", 'd'};
constexpr Option operation_option{"op", "OP", "as in nccl-tests; it does not change ideal's times", 'o'};

constexpr Option library_option{"library", "NAME", "whose overheads apply: ideal (default) adds none"};
constexpr Option exact_option{"exact", "", "simulate every transfer, with no shortcut"};
constexpr Option seed_option{"seed", "N", "seeds all randomness (default: 0)"};

struct Choice {
  std::string_view name;
};

constexpr std::array<Choice, 1> libraries{{{"ideal"}}};
constexpr auto datatypes = std::to_array<Choice>({{"int8"},
                                                  {"uint8"},
                                                  {"int32"},
                                                  {"uint32"},
                                                  {"int64"},
                                                  {"uint64"},
                                                  {"half"},
                                                  {"float"},
                                                  {"double"},
                                                  {"bfloat16"},
                                                  {"f8e4m3"},
                                                  {"f8e5m2"}});
constexpr auto operations = std::to_array<Choice>({{"sum"}, {"prod"}, {"max"}, {"min"}, {"avg"}, {"mulsum"}});

/// For an option that has no effect on the result.
void check_choice(const Arguments& arguments, const Option& option, std::span<const Choice> choices) {
  if (const std::optional<Value> value = arguments.one(option)) {
    row_named(choices, value->text, option.name, value->where);
  }
}

Setting parse_setting(const Value& value) {
  const std::size_t equals = value.text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError{value.where, fmt::format("'{}' is not KEY=VALUE; write it like nodes=4", value.text)};
  }
  return {value.text.substr(0, equals), value.text.substr(equals + 1)};
}

}  // namespace

OptionGroup topology_options() { return {"Topology", {set_option, cut_option, degrade_option}}; }

Topology read_topology(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const Value& value : arguments.all(set_option)) settings.push_back(parse_setting(value));
  Topology topology = load_topology(arguments.operands.front(), settings);
  if (arguments.has(cut_option) || arguments.has(degrade_option)) {
    Faults faults{topology};
    for (const Value& value : arguments.all(degrade_option)) faults.degrade(value.text, value.where);
    for (const Value& value : arguments.all(cut_option)) faults.cut(value.text, value.where);
  }
  return topology;
}

OptionGroup collective_options() {
  return {"Collective", {collective_option, algorithm_option, channels_option, datatype_option, operation_option}};
}

RunRequest read_request(const Arguments& arguments) {
  RunRequest request;
  if (const std::optional<Value> value = arguments.one(collective_option)) {
    request.collective = row_named(collective_names, value->text, "collective", value->where).value;
  }
  if (const std::optional<Value> value = arguments.one(algorithm_option)) request.algorithm = value->text;
  if (const std::optional<Value> value = arguments.one(channels_option)) {
    request.channels = static_cast<int>(parse_integer(value->text, 1, most_channels, "the count", value->where));
  }
  check_choice(arguments, datatype_option, datatypes);
  check_choice(arguments, operation_option, operations);
  request.sizes = read_sizes(arguments);
  request.options = read_simulation_options(arguments);
  return request;
}

OptionGroup simulation_options() { return {"Simulation", {library_option, exact_option, seed_option}}; }

SimulationOptions read_simulation_options(const Arguments& arguments) {
  check_choice(arguments, library_option, libraries);
  SimulationOptions options{.exact = arguments.has(exact_option)};
  if (const std::optional<Value> value = arguments.one(seed_option)) {
    options.seed = parse_integer(value->text, 0, largest_seed, "the seed", value->where);
  }
  return options;
}

OptionGroup output_options(const Option& format) { return {"Output", {format, output_option}}; }

Format read_format(const Arguments& arguments) {
  const std::optional<Value> value = arguments.one(format_option);
  return value ? row_named(formats, value->text, "format", value->where).value : Format::table;
}

}  // namespace collsim
