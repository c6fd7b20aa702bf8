#include "sim/topology/inventory.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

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

struct Cabling {
  Bandwidth fastest;
  /// The fewest real cables that one of its cables stands for. A switch that has only stand-ins is one too.
  double least_stretch = std::numeric_limits<double>::infinity();
};

using Counts = std::map<std::pair<Item, Bandwidth>, double>;

Counts count_network(const Topology& topology) {
  const std::set<Bandwidth> on_sale = speeds_on_sale(topology);
  Counts counts;
  std::vector<Cabling> cabling(topology.devices.size());
  for (const Link& link : topology.links) {
    if (!is_cable(topology, link)) continue;
    const Bandwidth speed = speed_bought(link.bandwidth, on_sale);
    const double stretch = link.bandwidth / speed;
    counts[{Item::cable, speed}] += link.count * stretch;
    for (const DeviceId end : {link.a, link.b}) {
      cabling[end] = {std::max(cabling[end].fastest, speed), std::min(cabling[end].least_stretch, stretch)};
      if (is_switch(topology.devices[end])) counts[{Item::port, speed}] += link.count * stretch;
    }
  }
  for (std::size_t id = 0; id < cabling.size(); ++id) {
    const auto [speed, stretch] = cabling[id];
    if (speed == Bandwidth{}) continue;
    if (is_switch(topology.devices[id])) counts[{Item::network_switch, speed}] += stretch;
    if (topology.devices[id].kind == DeviceKind::nic) counts[{Item::nic, speed}] += 1;
  }
  return counts;
}

const Price* find_price(const PriceList& list, Item item, std::string_view type) {
  const auto found = std::ranges::find_if(
      list.prices, [&](const Price& price) { return price.item == item && same_name(price.type, type); });
  return found == list.prices.end() ? nullptr : &*found;
}

}  // namespace

std::string type_of(Bandwidth speed) { return fmt::format("{:.6g}Gb/s", speed.value() / bytes_a_gigabit); }

Inventory inventory_of(const Topology& topology) {
  std::set<int> nodes;
  for (const Device& device : topology.devices) {
    if (device.node) nodes.insert(*device.node);
  }
  Inventory inventory{{Item::gpu, topology.name, topology.rank_count}};
  if (!nodes.empty()) inventory.push_back({Item::node, topology.name, std::ssize(nodes)});
  for (const auto& [kind, count] : count_network(topology)) {
    const auto whole = static_cast<std::int64_t>(std::ceil(count * (1 - rounding_slack)));
    inventory.push_back({kind.first, type_of(kind.second), whole});
  }
  return inventory;
}

std::int64_t count_of(const Inventory& inventory, Item item) {
  std::int64_t count = 0;
  for (const Lot& lot : inventory) count += lot.item == item ? lot.count : 0;
  return count;
}

Quote quote(const Inventory& inventory, const PriceList& list) {
  double cost = 0;
  for (const Lot& lot : inventory) {
    const Price* price = find_price(list, lot.item, lot.type);
    if (price == nullptr) price = find_price(list, lot.item, "");
    if (price != nullptr) {
      cost += price->amount * static_cast<double>(lot.count);
    } else if (std::ranges::count(list.prices, lot.item, &Price::item) > 0) {
      return {.lacking = fmt::format("the price list has no {} of type {}", name_of(item_names, lot.item), lot.type)};
    }
  }
  return {cost};
}

}  // namespace collsim
