#include "sim/analysis/placement.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <span>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "sim/routing/lists.h"

namespace collsim {
namespace {

using enum Split::Operation;

constexpr auto operations = std::to_array<Named<Split::Operation>>({{"MOD", modulo},
                                                                    {"DIV", divide},
                                                                    {"AND", bitwise_and},
                                                                    {"OR", bitwise_or},
                                                                    {"%", modulo},
                                                                    {"/", divide},
                                                                    {"&", bitwise_and},
                                                                    {"|", bitwise_or}});

std::optional<std::uint32_t> number_in_any_base(std::string_view text) {
  int base = 10;
  if (same_name(text.substr(0, 2), "0x")) base = 16;
  if (same_name(text.substr(0, 2), "0b")) base = 2;
  if (base != 10) text.remove_prefix(2);
  std::uint32_t number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc{} && rest == text.end() ? std::optional{number} : std::nullopt;
}

std::uint32_t group_of(std::uint32_t position, Split split) {
  if (split.operation == modulo) return position % split.operand;
  if (split.operation == divide) return position / split.operand;
  return split.operation == bitwise_and ? position & split.operand : position | split.operand;
}

/// For each device, the nearest switch of the network; or itself, if it reaches one only through a rank.
std::vector<DeviceId> nearest_switches(const Topology& topology) {
  const Lists<DeviceId> neighbours{topology.devices.size(), [&](const auto& add) {
                                     for (const Link& link : topology.links) {
                                       add(link.a, link.b);
                                       add(link.b, link.a);
                                     }
                                   }};
  const auto is_switch = [&](DeviceId device) { return topology.devices[device].kind == DeviceKind::network_switch; };
  std::vector<DeviceId> nearest(topology.devices.size());
  std::iota(nearest.begin(), nearest.end(), 0);
  std::vector<DeviceId> queue;
  std::ranges::copy_if(nearest, std::back_inserter(queue), is_switch);
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const DeviceId neighbour : neighbours[queue[next]]) {
      if (is_switch(nearest[neighbour])) continue;
      nearest[neighbour] = nearest[queue[next]];
      if (neighbour >= topology.rank_count) queue.push_back(neighbour);
    }
  }
  return nearest;
}

/// The first rank of each home, then the second of each, and so on.
void deal(std::vector<Rank>& ranks, const Topology& topology) {
  const bool by_node = std::ranges::all_of(ranks, [&](Rank rank) { return topology.devices[rank].node.has_value(); });
  const std::vector<DeviceId> leaves = by_node ? std::vector<DeviceId>{} : nearest_switches(topology);
  std::unordered_map<int, int> dealt;
  std::vector<std::pair<int, int>> round_and_home(topology.rank_count);
  for (const Rank rank : ranks) {
    const int home = by_node ? *topology.devices[rank].node : leaves[rank];
    round_and_home[rank] = {dealt[home]++, home};
  }
  std::ranges::sort(ranks, {}, [&](Rank rank) { return round_and_home[rank]; });
}

/// `chosen` is ascending; empty means all.
std::vector<Rank> in_listed_order(const std::vector<Rank>& chosen, std::vector<Rank> order) {
  if (chosen.empty()) return order;
  std::erase_if(order, [&](Rank rank) { return !std::ranges::binary_search(chosen, rank); });
  if (order.size() == chosen.size()) return order;
  std::ranges::sort(order);
  throw InputError{fmt::format("rank {} is in --ranks, but the placement does not list it",
                               *std::ranges::mismatch(chosen, order).in1)};
}

std::vector<Rank> in_order(const Topology& topology, const Lineup& lineup) {
  if (const auto* order = std::get_if<std::vector<Rank>>(&lineup.order)) return in_listed_order(lineup.ranks, *order);
  std::vector<Rank> ranks = lineup.ranks;
  if (ranks.empty()) {
    ranks.resize(topology.rank_count);
    std::iota(ranks.begin(), ranks.end(), 0);
  }
  const Placement placement = std::get<Placement>(lineup.order);
  if (placement == Placement::spread) deal(ranks, topology);
  if (placement == Placement::random) Random{lineup.seed}.shuffle(ranks);
  return ranks;
}

int root_after_cuts(const Topology& topology, std::span<const Rank> group, int root) {
  if (root >= std::ssize(group)) {
    throw InputError{
        {"--root"},
        fmt::format("the root is {}; it must be from 0 to {}, a position in the group", root, group.size() - 1)};
  }
  const auto works = [&](Rank rank) { return !topology.devices[rank].cut; };
  if (!works(group[root]))
    throw InputError{{"--root"}, fmt::format("the root, rank {}, is cut; choose another", group[root])};
  return static_cast<int>(std::ranges::count_if(group.first(root), works));
}

}  // namespace

Split parse_split(std::string_view text, const Location& where) {
  constexpr std::string_view gap = " :=";
  const std::string_view whole = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  const std::string_view name = whole.substr(0, whole.find_first_of(" :=0123456789"));
  const std::string_view digits = whole.substr(std::min(whole.find_first_not_of(gap, name.size()), whole.size()));
  const std::optional<std::uint32_t> operand = number_in_any_base(digits.substr(0, digits.find_last_not_of(' ') + 1));
  if (name.empty() || !operand) {
    throw InputError{where, fmt::format("'{}' is not MOD, DIV, AND or OR and a number, like MOD:8 or AND:0x7", text)};
  }
  const Split split{row_named(operations, name, "operation", where).value, *operand};
  if (split.operand == 0 && (split.operation == modulo || split.operation == divide)) {
    throw InputError{where, fmt::format("'{}' divides by zero", text)};
  }
  return split;
}

Participants place(const Topology& topology, const Lineup& lineup) {
  const bool is_ascending = std::ranges::is_sorted(lineup.ranks);
  const bool is_packed = lineup.order == Lineup{}.order;
  if (!is_ascending && !is_packed) {
    throw InputError{"--ranks is not ascending, so it gives an order, and --placement gives another; keep one of them"};
  }
  const std::vector<Rank> ranks = in_order(topology, lineup);
  std::map<std::uint32_t, std::vector<Rank>> groups;
  for (std::uint32_t position = 0; position < ranks.size(); ++position) {
    groups[group_of(position, lineup.split.value_or(Split{}))].push_back(ranks[position]);
  }

  Participants participants{.keeps_order = !is_ascending || !is_packed};
  const auto is_cut = [&](Rank rank) { return topology.devices[rank].cut; };
  for (auto& [number, group] : groups) {
    if (std::ranges::all_of(group, is_cut)) continue;
    if (lineup.root) participants.roots.push_back(root_after_cuts(topology, group, *lineup.root));
    std::erase_if(group, is_cut);
    participants.groups.push_back(std::move(group));
  }
  if (participants.groups.empty()) throw InputError{"every rank that would take part is cut"};
  return participants;
}

}  // namespace collsim
