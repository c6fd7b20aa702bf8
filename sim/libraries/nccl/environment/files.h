// What the files that NCCL reads or writes hold: a graph file, a log, and the rules of a tuner plugin.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/vocabulary.h"
#include "sim/schedule/collective.h"

namespace collsim::nccl {

/// One node's part of every channel, as in NCCL_GRAPH_FILE.
struct GraphFile {
  /// A device's number in its host. The host's own number, in an NVLink domain of several, starts at `host_bit`.
  using Device = std::uint64_t;
  static constexpr unsigned host_bit = 56;

  struct Channel {
    std::vector<Device> gpus;  ///< For NVLS and CollNetDirect only the first counts: it is the head.
    std::optional<Device> entry;
    std::optional<Device> exit;
    Location where;
  };

  struct Graph {
    bool is_plain_tree = false;
    int cross_nic = 0;  ///< As in NCCL_CROSS_NIC: with 2, every other node swaps the rings of each pair.
    Bandwidth speed_inside;
    Bandwidth speed_outside;
    PathType path_inside = PathType::loc;
    PathType path_outside = PathType::loc;
    std::vector<Channel> channels;  ///< At least one.
  };

  std::map<Algorithm, Graph> graphs;  ///< One that is absent is left to the search.
};

/// The channels that NCCL_DEBUG=INFO shows, of any number of communicators. Ranks have NCCL's numbers.
struct ChannelLog {
  /// What the log says of the communicator that a line belongs to.
  struct Owner {
    std::optional<int> ranks;
    std::optional<int> nodes;
    std::string id;
    std::optional<int> nvls_channels;
  };

  struct Ring {
    std::vector<int> ranks;  ///< From rank 0. NCCL cuts a long list short.
    Location where;
  };

  struct Rings {
    Owner owner;
    std::optional<int> announced;  ///< How many there should be.
    std::vector<Ring> rings;       ///< By channel; at least one.
  };

  struct Trees {
    Owner owner;
    int rank = 0;
    std::string host;
    std::vector<int> parents;  ///< By channel; -1 at a root.
    int line = 0;
  };

  /// Where older releases stop listing a ring.
  static constexpr int shortest_cut = 20;

  std::vector<Rings> communicators;  ///< At least one.
  std::vector<Trees> trees;
};

/// How to run a call.
struct Choice {
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  int channels = 0;  ///< 0 leaves the count to NCCL.

  auto operator<=>(const Choice&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// One line of the configuration of NCCL's example tuner plugin.
struct TunerRule {
  static constexpr std::uint64_t largest_size = std::numeric_limits<std::uint64_t>::max();
  static constexpr int any = -1;

  Collective collective = Collective::all_reduce;
  std::uint64_t least = 0;  ///< In bytes, and inclusive, as is `most`.
  std::uint64_t most = largest_size;
  Choice choice;
  int nodes = any;
  int ranks = any;
  std::string remark;  ///< A comment to stand above it.

  bool covers(std::uint64_t size) const { return least <= size && size <= most; }
};

/// The first rule that matches a call, and that names a pair which NCCL allows, wins.
struct TunerConfig {
  std::vector<TunerRule> rules;
};

}  // namespace collsim::nccl
