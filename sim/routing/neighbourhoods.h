// Which devices are near each other, whichever ranks take part.
#pragma once

#include <span>
#include <vector>

#include "sim/core/ids.h"
#include "sim/routing/arc_graph.h"
#include "sim/routing/lists.h"

namespace collsim {

/// Found once for a network, so that planning for a group takes no pass over all of it.
class Neighbourhoods {
 public:
  explicit Neighbourhoods(const ArcGraph& graph);

  /// Links between forwarding devices are added height by height, from none to all. After each height, this has a
  /// number for each device, which those that are joined share.
  std::span<const std::vector<int>> hubs_by_height() const { return hubs_by_height_; }

  /// A number shared by all that is joined without the fabric. Cuts don't split a block.
  int block_of(DeviceId device) const { return blocks_[device]; }
  /// The NICs and ranks that were built with a link out of a block, in order of id.
  std::span<const DeviceId> doors_of(int block) const { return doors_[block]; }

 private:
  void find_hubs(const ArcGraph& graph);
  void find_blocks(const ArcGraph& graph);

  std::vector<std::vector<int>> hubs_by_height_;
  std::vector<int> blocks_;
  Lists<DeviceId> doors_;
};

}  // namespace collsim
