#include "tools/options.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/topologies/open.h"
#include "sim/topology/device_names.h"
#include "sim/topology/faults.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

constexpr std::int64_t largest_seed = std::int64_t{1} << 53;

constexpr Option set_option{"set", "KEY=VALUE", "change a parameter of the topology; repeatable", 0, true};
constexpr Option cut_option{"cut", "A[:B][@TIME]",
                            "remove a device, or the link between two, perhaps during the run; repeatable", 0, true};
constexpr Option degrade_option{"degrade", "A[:B]=FACTOR[@TIME]",
                                "scale the bandwidth of a device's links, or of one link; repeatable", 0, true};
constexpr Option late_option{"late", "RANK=TIME", "a rank joins late; repeatable", 0, true};
constexpr Option slow_option{"slow", "RANK=FACTOR", "a rank computes, copies and reduces more slowly; repeatable", 0,
                             true};

constexpr Option exact_option{"exact", "", "simulate every transfer, with no shortcut"};
constexpr Option seed_option{"seed", "N", "seeds all randomness (default: 0)"};

Setting parse_setting(const Value& value) {
  const std::size_t equals = value.text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError{value.where, fmt::format("'{}' is not KEY=VALUE; write it like nodes=4", value.text)};
  }
  return {value.text.substr(0, equals), value.text.substr(equals + 1)};
}

/// Each is known to be RANK=TIME.
void require_one_time_a_rank(const std::vector<Value>& late, const Topology& topology) {
  if (late.size() < 2) return;
  const DeviceNames names{topology};
  std::map<Rank, std::string_view> given;
  for (const Value& value : late) {
    const Rank rank = names.rank(boost::trim_copy(value.text.substr(0, value.text.rfind('='))), value.where);
    if (const auto [earlier, is_new] = given.emplace(rank, value.text); !is_new) {
      throw InputError{value.where, fmt::format("'{}' and '{}' both say when rank {} joins; give one of them",
                                                earlier->second, value.text, rank)};
    }
  }
}

}  // namespace

OptionGroup topology_options() {
  return {"Topology", {set_option, cut_option, degrade_option, late_option, slow_option}};
}

std::vector<Setting> read_settings(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const Value& value : arguments.all(set_option)) settings.push_back(parse_setting(value));
  return settings;
}

void apply_faults(const Arguments& arguments, Topology& topology) {
  const auto is_given = [&](const Option& option) { return arguments.has(option); };
  if (std::ranges::none_of(std::array{cut_option, degrade_option, late_option, slow_option}, is_given)) return;
  Faults faults{topology};
  for (const Value& value : arguments.all(degrade_option)) faults.degrade(value.text, value.where);
  for (const Value& value : arguments.all(cut_option)) faults.cut(value.text, value.where);
  for (const Value& value : arguments.all(late_option)) faults.make_late(value.text, value.where);
  require_one_time_a_rank(arguments.all(late_option), topology);
  for (const Value& value : arguments.all(slow_option)) faults.make_slow(value.text, value.where);
}

Topology read_topology(const Arguments& arguments) {
  const std::string& name = arguments.operands.front();
  Topology topology = open_topology(name, read_settings(arguments), arguments.caller.held->topology(name));
  apply_faults(arguments, topology);
  return topology;
}

std::optional<LibraryName> read_library_name(const Arguments& arguments) {
  const std::optional<Value> value = arguments.one(library_option);
  return value ? std::optional{row_named(library_names, value->text, "library", value->where).value} : std::nullopt;
}

OptionGroup simulation_options() { return {"Simulation", {exact_option, seed_option}}; }

SimulationOptions read_simulation_options(const Arguments& arguments) {
  SimulationOptions options{.exact = arguments.has(exact_option), .progress = arguments.caller.progress};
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
