// A topology as a tree of groups that open, with no more detail than a page has room for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/topology/topology.h"

namespace collsim {

class Atlas {
 public:
  /// A device, a striped group of switches, a node, or a group of any of these.
  struct Item {
    std::string name;
    std::string last_name;  ///< A group is named for its first member and its last.
    std::string_view kind;  ///< A kind of device, "node" or "group".
    int tier = 0;           ///< Hops up from the nodes and ranks. An NVSwitch that nodes share is at -1.
    int level = 0;          ///< Of nesting: 0 for a device.
    int devices = 0;
    int ranks = 0;
    std::optional<int> parent;
    DeviceId first_device = 0;
    bool is_cut = false;
  };

  /// All the links between two items.
  struct Bundle {
    int a = 0;
    int b = 0;
    LinkKind kind = LinkKind::plain;
    int cables = 0;
    int cut = 0;
    Bandwidth capacity;
    double health = 1;  ///< Of the worst.
  };

  explicit Atlas(const Topology& topology);

  const std::vector<Item>& items() const { return items_; }
  const std::vector<Bundle>& bundles() const { return bundles_; }
  /// Twice the bundle's index, and one more from `b` to `a`. None inside an item.
  std::optional<int> way_of(DeviceId from, DeviceId to) const;

 private:
  void keep_items(const std::vector<Item>& all, const std::vector<bool>& is_closed, const std::vector<int>& own);
  /// Says whether there was room.
  bool bundle_links(const Topology& topology);

  std::vector<Item> items_;
  std::vector<int> item_of_;  // For each device: its own, or the group that hides it.
  std::vector<Bundle> bundles_;
  std::unordered_map<std::uint64_t, int> bundle_of_;  // By its two items.
};

}  // namespace collsim
