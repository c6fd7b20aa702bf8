#include "tools/participants.h"

#include <charconv>
#include <filesystem>
#include <optional>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/placement.h"
#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/rank_list.h"
#include "tools/surroundings.h"

namespace collsim {
namespace {

constexpr Option ranks_option{"ranks", "LIST", "those that take part, such as 0-7,12; kept in order if not ascending"};
constexpr Option placement_option{"placement", "P",
                                  "their order: packed (default), spread, random, or a file that lists them"};
constexpr Option split_option{"split", "OP:N", "several groups at once, by position: MOD:8, DIV:8, AND:0x7, OR:0x7"};

decltype(Lineup::order) read_order(const Value& value, const Topology& topology) {
  for (const auto& [name, placement] : placements) {
    if (same_name(name, value.text)) return placement;
  }
  if (std::error_code error; !std::filesystem::exists(value.text, error) && !error) {
    throw InputError{value.where, fmt::format("'{}' is neither a file nor one of: {}", value.text,
                                              fmt::join(names_in(placements), ", "))};
  }
  return load_rank_list(value.text, topology);
}

/// One number is a rank, though it looks like a count.
std::vector<Rank> read_ranks(const Value& value, const Topology& topology) {
  int count = 0;
  const char* end = value.text.data() + value.text.size();
  if (std::from_chars(value.text.data(), end, count).ptr == end && count > 1 && count <= topology.rank_count) {
    const std::string advice = fmt::format("for {} ranks, write --ranks 0-{}", count, count - 1);
    if (count == topology.rank_count)
      throw InputError{value.where, fmt::format("there is no rank {}; {}", count, advice)};
    spdlog::warn("--ranks {0} is rank {0} alone; {1}", count, advice);
  }
  return parse_rank_list(value.text, topology, value.where);
}

}  // namespace

OptionGroup rank_options() { return {"Ranks", {ranks_option, placement_option, split_option}}; }

Participants read_participants(const Arguments& arguments, const Topology& topology, const RunRequest& request) {
  Lineup lineup{.seed = request.options.seed};
  if (const std::optional<Value> value = arguments.one(ranks_option)) {
    lineup.ranks = read_ranks(*value, topology);
  } else {
    lineup.ranks = ranks_left_by_jobs(arguments, topology);
  }
  if (const std::optional<Value> value = arguments.one(placement_option)) lineup.order = read_order(*value, topology);
  if (const std::optional<Value> value = arguments.one(split_option)) {
    lineup.split = parse_split(value->text, value->where);
  }
  if (const std::optional<Value> value = arguments.one(root_option)) {
    const auto root = parse_integer(value->text, 0, topology.rank_count - 1, "the root's position", value->where);
    if (has_root(request.collective)) {
      lineup.root = static_cast<int>(root);
    } else {
      spdlog::warn("-r has no effect, as {} has no root", name_of(collective_names, request.collective));
    }
  }
  return place(topology, lineup);
}

}  // namespace collsim
