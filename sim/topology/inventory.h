// What must be bought to build a topology, and what that costs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/names.h"
#include "sim/topology/topology.h"

namespace collsim {

/// A port is one of a switch's that has a cable in it.
enum class Item : std::uint8_t { node, gpu, nic, network_switch, port, cable };

inline constexpr auto item_names = std::to_array<Named<Item>>({{"node", Item::node},
                                                               {"gpu", Item::gpu},
                                                               {"nic", Item::nic},
                                                               {"switch", Item::network_switch},
                                                               {"port", Item::port},
                                                               {"cable", Item::cable}});

/// The type of such an item is its speed, its fabric or both; that of the others is the topology's name.
inline bool goes_by_speed(Item item) { return item != Item::node && item != Item::gpu; }
/// "400Gb/s".
std::string type_of(Bandwidth speed);
/// "roce 400Gb/s"; either may be empty.
std::string type_of(std::string_view fabric, std::string_view speed);

struct Lot {
  Item item = Item::node;
  std::string type;  ///< A speed or a name.
  std::int64_t count = 0;
  std::string fabric;  ///< Such as "roce", if its cables have a kind.
};

using Inventory = std::vector<Lot>;

/// Cut parts count, as they were bought. What joins the GPUs of a node or a rack comes with the nodes, and a NIC with
/// no cable is not needed.
Inventory inventory_of(const Topology& topology);
std::int64_t count_of(const Inventory& inventory, Item item);

struct Price {
  Item item = Item::node;
  std::string type;  ///< Empty for any type that has no price of its own.
  double amount = 0;
};

struct PriceList {
  std::vector<Price> prices;
  std::string currency;
  double years = 4;  ///< Over which a purchase is written off.
};

struct Quote {
  std::optional<double> cost;
  std::string lacking;         ///< If there is no cost, why.
  std::vector<Item> left_out;  ///< Those that are needed, and that no price pays for.
  std::string priced_as;       ///< The base whose price the machine got, if any.
};

/// An item that the list never names is free. One that it prices for other types only leaves the cost unknown. A
/// machine with no price of its own has that of the first of its `bases` that has one.
Quote quote(const Inventory& inventory, const PriceList& list, std::span<const std::string> bases = {});

}  // namespace collsim
