// The values that are lists: those of NCCL_ALGO, NCCL_PROTO and NCCL_IB_HCA.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"
#include "sim/libraries/nccl/environment/version.h"
#include "sim/libraries/nccl/environment/vocabulary.h"
#include "sim/schedule/collective.h"

namespace collsim::nccl {

/// The algorithms, or protocols, that the user allows.
template <typename Value>
struct Selection {
  std::map<Collective, std::set<Value>> allowed;  ///< A collective that is not here is left to NCCL.

  bool covers(Collective collective) const { return allowed.contains(collective); }
  bool allows(Collective collective, Value value) const {
    return !covers(collective) || allowed.at(collective).contains(value);
  }
};

/// "Ring,Tree", "^PAT", or from 2.24 "^pat;allreduce:tree,nvls".
Selection<Algorithm> parse_algorithms(std::string_view text, Version version, const Location& where);
Selection<Protocol> parse_protocols(std::string_view text, Version version, const Location& where);

struct NicFilter {
  struct Entry {
    std::string name;
    int port = 1;
  };

  std::vector<Entry> entries;  ///< None admits every NIC.
  bool excludes = false;
  bool is_exact = false;  ///< Otherwise names are prefixes.

  /// A topology's NIC has one port, and `node3/nic2` answers to `nic2` and `mlx5_2`.
  bool admits(std::string_view device_name) const { return share_admitted(device_name) > 0; }
  /// Between 0 and 1 for a fused NIC, such as `mlx5_0+mlx5_1`, of which only some parts are.
  double share_admitted(std::string_view device_name) const;
  /// The entries that name none of these devices.
  std::vector<std::string> unmatched(std::span<const std::string_view> device_names) const;
};

/// "mlx5", "=mlx5_0:1,mlx5_1:1" or "^=mlx5_2".
NicFilter parse_nic_filter(std::string_view text, const Location& where);

}  // namespace collsim::nccl
