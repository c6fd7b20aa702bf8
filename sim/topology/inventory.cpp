#include "sim/topology/inventory.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "sim/topology/kinds.h"

namespace collsim {
namespace {

constexpr double rounding_slack = 1e-9;
constexpr double bytes_a_gigabit = 1e9 / 8;
/// Of Ethernet and InfiniBand, in Gb/s.
constexpr std::array usual_speeds{1, 10, 25, 40, 50, 56, 100, 200, 400, 800, 1600, 3200};

bool is_switch(const Device& device) { return device.kind == DeviceKind::network_switch; }

bool is_cable(const Topology& topology, const Link& link) {
  constexpr std::array built_in{LinkKind::nvlink, LinkKind::hccs, LinkKind::xgmi, LinkKind::pcie, LinkKind::socket};
  const std::optional<int> node = topology.devices[link.a].node;
  return std::ranges::count(built_in, link.kind) == 0 && (!node || node != topology.devices[link.b].node);
}

/// The usual speeds, and those at which this topology's hosts are joined.
std::set<Bandwidth> speeds_on_sale(const Topology& topology) {
  std::set<Bandwidth> speeds;
  for (const int speed : usual_speeds) speeds.emplace(speed * bytes_a_gigabit);
  for (const Link& link : topology.links) {
    if (is_cable(topology, link) && !(is_switch(topology.devices[link.a]) && is_switch(topology.devices[link.b])))
      speeds.insert(link.bandwidth);
  }
  return speeds;
}

/// To keep a ratio such as 3:1 exact, a fabric has fewer, faster uplinks than can be bought. They stand for as many of
/// the next speed down as carry the same.
Bandwidth speed_bought(Bandwidth modelled, const std::set<Bandwidth>& on_sale) {
  const auto faster = on_sale.upper_bound(modelled * (1 + rounding_slack));
  return faster == on_sale.begin() ? modelled : *std::prev(faster);
}

/// What a part of the network is sold by.
using Grade = std::pair<Bandwidth, LinkKind>;

struct Cabling {
  Grade fastest;
  /// The fewest real cables that one of its cables stands for. A switch that has only stand-ins is one too.
  double least_stretch = std::numeric_limits<double>::infinity();
};

using Counts = std::map<std::pair<Item, Grade>, double>;

Counts count_network(const Topology& topology) {
  const std::set<Bandwidth> on_sale = speeds_on_sale(topology);
  Counts counts;
  std::vector<Cabling> cabling(topology.devices.size());
  for (const Link& link : topology.links) {
    if (!is_cable(topology, link)) continue;
    const Bandwidth speed = speed_bought(link.bandwidth, on_sale);
    const double stretch = link.bandwidth / speed;
    const Grade grade{speed, link.kind};
    counts[{Item::cable, grade}] += link.count * stretch;
    for (const DeviceId end : {link.a, link.b}) {
      cabling[end] = {std::max(cabling[end].fastest, grade), std::min(cabling[end].least_stretch, stretch)};
      if (is_switch(topology.devices[end])) counts[{Item::port, grade}] += link.count * stretch;
    }
  }
  for (std::size_t id = 0; id < cabling.size(); ++id) {
    const auto [grade, stretch] = cabling[id];
    if (grade.first == Bandwidth{}) continue;
    if (is_switch(topology.devices[id])) counts[{Item::network_switch, grade}] += stretch;
    if (topology.devices[id].kind == DeviceKind::nic) counts[{Item::nic, grade}] += 1;
  }
  return counts;
}

/// The types whose price may hold for a lot, from the closest to `any`.
std::vector<std::string> types_of(const Lot& lot, std::span<const std::string> bases) {
  if (!lot.fabric.empty()) return {type_of(lot.fabric, lot.type), lot.fabric, lot.type, ""};
  std::vector<std::string> types{lot.type};
  if (!goes_by_speed(lot.item)) types.insert(types.end(), bases.begin(), bases.end());
  types.emplace_back();
  return types;
}

const Price* find_price(const PriceList& list, Item item, std::span<const std::string> types) {
  for (const std::string& type : types) {
    const auto found = std::ranges::find_if(
        list.prices, [&](const Price& price) { return price.item == item && same_name(price.type, type); });
    if (found != list.prices.end()) return &*found;
  }
  return nullptr;
}

bool names(const PriceList& list, Item item) { return std::ranges::count(list.prices, item, &Price::item) > 0; }

/// A machine is bought by the node or by the GPU, and a switch whole or by the port.
std::vector<Item> left_out_of(const PriceList& list, const Inventory& inventory) {
  const Item machine = count_of(inventory, Item::node) > 0 ? Item::node : Item::gpu;
  std::vector<Item> items;
  for (const auto& [item, instead] : {std::pair{machine, Item::gpu},
                                      {Item::nic, Item::nic},
                                      {Item::network_switch, Item::port},
                                      {Item::cable, Item::cable}}) {
    if (count_of(inventory, item) > 0 && !names(list, item) && !names(list, instead)) items.push_back(item);
  }
  return items;
}

}  // namespace

std::string type_of(Bandwidth speed) { return fmt::format("{:.6g}Gb/s", speed.value() / bytes_a_gigabit); }

std::string type_of(std::string_view fabric, std::string_view speed) {
  return fmt::format("{}{}{}", fabric, fabric.empty() || speed.empty() ? "" : " ", speed);
}

Inventory inventory_of(const Topology& topology) {
  std::set<int> nodes;
  for (const Device& device : topology.devices) {
    if (device.node) nodes.insert(*device.node);
  }
  Inventory inventory{{Item::gpu, topology.name, topology.rank_count}};
  if (!nodes.empty()) inventory.push_back({Item::node, topology.name, std::ssize(nodes)});
  for (const auto& [kind, count] : count_network(topology)) {
    const auto whole = static_cast<std::int64_t>(std::ceil(count * (1 - rounding_slack)));
    const auto [speed, fabric] = kind.second;
    inventory.push_back(
        {kind.first, type_of(speed), whole, std::string{fabric == LinkKind::plain ? "" : name_of(link_kinds, fabric)}});
  }
  return inventory;
}

std::int64_t count_of(const Inventory& inventory, Item item) {
  std::int64_t count = 0;
  for (const Lot& lot : inventory) count += lot.item == item ? lot.count : 0;
  return count;
}

Quote quote(const Inventory& inventory, const PriceList& list, std::span<const std::string> bases) {
  Quote quoted{.left_out = left_out_of(list, inventory)};
  double cost = 0;
  for (const Lot& lot : inventory) {
    if (!names(list, lot.item)) continue;
    const std::vector<std::string> types = types_of(lot, bases);
    const Price* price = find_price(list, lot.item, types);
    if (price == nullptr) {
      return {.lacking =
                  fmt::format("the price list has no {} of type {}", name_of(item_names, lot.item), types.front())};
    }
    cost += price->amount * static_cast<double>(lot.count);
    if (!goes_by_speed(lot.item) && !price->type.empty() && !same_name(price->type, lot.type))
      quoted.priced_as = price->type;
  }
  quoted.cost = cost;
  return quoted;
}

}  // namespace collsim
