#include "sim/report/page/atlas.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "sim/topology/kinds.h"

namespace collsim {
namespace {

using Item = Atlas::Item;

constexpr std::size_t most_in_a_row = 32;
constexpr std::size_t most_groups_in_a_row = 16;  // Their labels are longer.
constexpr std::size_t largest_group = 8;
constexpr std::size_t most_items = 6'000;
constexpr std::size_t most_bundles = 16'000;
constexpr std::size_t most_faults_kept_open = 4;
constexpr std::size_t longest_name = 60;

bool is_host(const Device& device) { return device.kind == DeviceKind::rank || device.node.has_value(); }

std::vector<int> tiers_of(const Topology& topology) {
  std::vector<std::optional<int>> known;
  for (const Device& device : topology.devices) {
    known.emplace_back();
    if (device.kind == DeviceKind::nvswitch) known.back() = -1;
    if (is_host(device)) known.back() = 0;
  }
  for (int tier = 0; std::ranges::count(known, tier) > 0; ++tier) {
    for (const Link& link : topology.links) {
      if (known[link.a] == tier && !known[link.b]) known[link.b] = tier + 1;
      if (known[link.b] == tier && !known[link.a]) known[link.a] = tier + 1;
    }
  }
  std::vector<int> tiers(known.size());
  std::ranges::transform(known, tiers.begin(), [](std::optional<int> tier) { return tier.value_or(1); });
  return tiers;
}

/// Every item, with each before the group that it is in.
class Tree {
 public:
  explicit Tree(const Topology& topology) {
    add_devices(topology);
    add_nodes(topology);
    add_ranks_by_switch(topology);
    std::map<int, std::vector<int>> rows;
    for (int item = 0; item < std::ssize(items); ++item) {
      if (!items[item].parent) rows[items[item].tier].push_back(item);
    }
    for (auto& [tier, row] : rows) {
      while (row.size() > (items[row.front()].kind == "group" ? most_groups_in_a_row : most_in_a_row))
        row = in_groups(row);
    }
  }

  std::vector<Item> items;
  std::vector<int> own;  ///< Each device's item.

 private:
  void add_devices(const Topology& topology) {
    std::vector<DeviceId> leaders(topology.devices.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    for (const std::vector<DeviceId>& group : topology.striped) {
      for (const DeviceId member : group) leaders[member] = std::ranges::min(group);
    }
    const std::vector<int> tiers = tiers_of(topology);
    for (DeviceId id = 0; id < std::ssize(topology.devices); ++id) {
      const Device& device = topology.devices[id];
      const bool is_rank = id < topology.rank_count;
      own.push_back(leaders[id] == id ? static_cast<int>(items.size()) : own[leaders[id]]);
      if (leaders[id] == id) {
        items.push_back({.name = device.name.substr(0, longest_name),
                         .kind = name_of(device_kinds, device.kind),
                         .tier = tiers[id],
                         .ranks = is_rank ? 1 : 0,
                         .first_device = id,
                         .is_cut = true});
      }
      Item& item = items[own.back()];
      if (++item.devices > 1) item.last_name = device.name.substr(0, longest_name);
      item.is_cut = item.is_cut && device.cut;
    }
  }

  int add_group(std::span<const int> members) {
    const Item& last = items[members.back()];
    Item group{.name = items[members.front()].name,
               .last_name = last.last_name.empty() ? last.name : last.last_name,
               .kind = "group",
               .tier = last.tier,
               .first_device = items[members.front()].first_device};
    for (const int member : members) {
      Item& item = items[member];
      item.parent = static_cast<int>(items.size());
      group.level = std::max(group.level, item.level + 1);
      group.devices += item.devices;
      group.ranks += item.ranks;
    }
    items.push_back(std::move(group));
    return static_cast<int>(items.size()) - 1;
  }

  std::vector<int> in_groups(std::span<const int> row) {
    const std::size_t group_size = std::min(largest_group, std::bit_ceil((row.size() - 1) / most_groups_in_a_row + 1));
    std::vector<int> groups;
    for (std::size_t first = 0; first < row.size(); first += group_size)
      groups.push_back(add_group(row.subspan(first, std::min(group_size, row.size() - first))));
    return groups;
  }

  void add_nodes(const Topology& topology) {
    std::map<int, std::vector<int>> nodes;
    int next_item = 0;
    for (DeviceId id = 0; id < std::ssize(own); ++id) {
      if (own[id] != next_item) continue;
      ++next_item;
      if (const std::optional<int> node = topology.devices[id].node) nodes[*node].push_back(own[id]);
    }
    for (const auto& [number, members] : nodes) {
      Item& node = items[add_group(members)];
      const std::size_t slash = node.name.find('/');
      node.name = slash != std::string::npos ? node.name.substr(0, slash) : fmt::format("node{}", number);
      node.last_name.clear();
      node.kind = "node";
    }
  }

  /// Ranks in no node go with the first switch that they hang on, if they are too many for a row.
  void add_ranks_by_switch(const Topology& topology) {
    if (std::cmp_less_equal(topology.rank_count, most_in_a_row)) return;
    std::vector<bool> is_placed(topology.rank_count);
    std::map<DeviceId, std::vector<int>> by_switch;
    for (const Link& link : topology.links) {
      const auto [rank, other] = std::minmax(link.a, link.b);
      if (rank >= topology.rank_count || is_placed[rank] || items[rank].parent) continue;
      if (topology.devices[other].kind != DeviceKind::network_switch) continue;
      by_switch[other].push_back(rank);
      is_placed[rank] = true;
    }
    for (auto& [device, ranks] : by_switch) {
      while (ranks.size() > most_in_a_row) ranks = in_groups(ranks);
      add_group(ranks);
    }
  }
};

/// The first device of each tier and the ends of a few faults, with all the groups around them.
std::vector<bool> worth_opening(const Topology& topology, const Tree& tree) {
  std::map<int, int> firsts;
  for (const int item : tree.own) firsts.try_emplace(tree.items[item].tier, item);
  std::vector<int> wanted;
  for (const Link& link : topology.links) {
    if ((link.cut || link.health < 1) && wanted.size() < 2 * most_faults_kept_open)
      wanted.insert(wanted.end(), {tree.own[link.a], tree.own[link.b]});
  }
  for (const auto& [tier, item] : firsts) wanted.push_back(item);
  std::vector<bool> is_open(tree.items.size());
  for (const int item : wanted) {
    for (std::optional<int> around = item; around; around = tree.items[*around].parent) is_open[*around] = true;
  }
  return is_open;
}

std::uint64_t pair_key(int a, int b) {
  return static_cast<std::uint64_t>(std::min(a, b)) << 32U | static_cast<std::uint32_t>(std::max(a, b));
}

}  // namespace

Atlas::Atlas(const Topology& topology) {
  const Tree tree{topology};
  const std::vector<bool> is_wanted = worth_opening(topology, tree);
  const int top = std::ranges::max(tree.items, {}, &Item::level).level;
  // Closes ever larger groups until the rest fits; at the last, even those that are worth opening.
  for (int level = 0; level <= top + 1; ++level) {
    std::vector<bool> is_closed(tree.items.size());
    for (std::size_t item = 0; item < is_closed.size(); ++item)
      is_closed[item] = level > top || (tree.items[item].level <= level && !is_wanted[item]);
    keep_items(tree.items, is_closed, tree.own);
    if ((items_.size() <= most_items || level > top) && bundle_links(topology)) return;
  }
}

void Atlas::keep_items(const std::vector<Item>& all, const std::vector<bool>& is_closed, const std::vector<int>& own) {
  std::vector<int> shown_as(all.size());
  for (auto item = static_cast<int>(all.size()) - 1; item >= 0; --item) {
    const std::optional<int> parent = all[item].parent;
    shown_as[item] = parent && (is_closed[*parent] || shown_as[*parent] != *parent) ? shown_as[*parent] : item;
  }
  items_.clear();
  std::vector<int> index_of(all.size());
  for (int item = 0; item < std::ssize(all); ++item) {
    if (shown_as[item] != item) continue;
    index_of[item] = static_cast<int>(items_.size());
    items_.push_back(all[item]);
  }
  for (Item& item : items_) {
    if (item.parent) item.parent = index_of[*item.parent];
  }
  item_of_.clear();
  for (const int item : own) item_of_.push_back(index_of[shown_as[item]]);
}

bool Atlas::bundle_links(const Topology& topology) {
  bundles_.clear();
  bundle_of_.clear();
  for (const Link& link : topology.links) {
    const auto [a, b] = std::minmax(item_of_[link.a], item_of_[link.b]);
    if (a == b) continue;
    if (bundles_.size() == most_bundles) return false;
    const auto [entry, is_new] = bundle_of_.try_emplace(pair_key(a, b), static_cast<int>(bundles_.size()));
    if (is_new) bundles_.push_back({a, b, link.kind});
    Bundle& bundle = bundles_[entry->second];
    bundle.cables += link.count;
    bundle.cut += link.cut ? link.count : 0;
    if (link.cut) continue;
    bundle.capacity += link.capacity();
    bundle.health = std::min(bundle.health, link.health);
  }
  return true;
}

std::optional<int> Atlas::way_of(DeviceId from, DeviceId to) const {
  const auto bundle = bundle_of_.find(pair_key(item_of_[from], item_of_[to]));
  if (bundle == bundle_of_.end()) return std::nullopt;
  return 2 * bundle->second + (item_of_[from] > item_of_[to] ? 1 : 0);
}

}  // namespace collsim
