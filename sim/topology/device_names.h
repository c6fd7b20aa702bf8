// Finds the device that a user means.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "sim/core/error.h"
#include "sim/core/ids.h"
#include "sim/topology/topology.h"

namespace collsim {

/// A device answers to its name in any letter case, and a rank to its number too. `nicK` is also `mlx5_K`, and on a
/// machine of one node `node0/` may be left out. Cut devices are found like any other.
class DeviceNames {
 public:
  /// The topology must outlive this index, and gain no devices meanwhile. Of two that share a name, the first is found.
  explicit DeviceNames(const Topology& topology);

  std::optional<DeviceId> find(std::string_view name) const;
  /// Throws an InputError that gives the choices.
  DeviceId device(std::string_view name, const Location& where) const;
  /// As `device`, and refuses one that is not a rank.
  Rank rank(std::string_view name, const Location& where) const;

 private:
  struct Hash {
    std::size_t operator()(std::string_view name) const;
  };
  struct Equal {
    bool operator()(std::string_view a, std::string_view b) const;
  };

  std::optional<DeviceId> find_in_node(std::string_view name) const;

  const Topology* topology_;
  std::unordered_map<std::string_view, DeviceId, Hash, Equal> ids_;
  bool one_node_ = true;
};

}  // namespace collsim
