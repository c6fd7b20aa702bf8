// The NCCL_* variables that change speed, as NCCL's user guide defines them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/units.h"
#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/environment/lists.h"
#include "sim/libraries/nccl/environment/version.h"
#include "sim/libraries/nccl/environment/vocabulary.h"

namespace collsim::nccl {

/// May a channel enter and leave a node by different NICs?
enum class CrossNic : std::uint8_t { never, always, if_faster };

/// When does a send to another rail go through the GPU on that rail?
enum class PxnLevel : std::uint8_t { never, if_needed, always };

/// Each member is named for its variable. One that is absent leaves the choice to NCCL.
struct Environment {
  Version version;

  Selection<Algorithm> algo;
  Selection<Protocol> proto;

  std::optional<int> min_nchannels;
  std::optional<int> max_nchannels;
  std::optional<int> min_ctas;
  std::optional<int> max_ctas;
  std::optional<int> nvls_nchannels;
  std::optional<int> min_p2p_nchannels;
  std::optional<int> max_p2p_nchannels;
  std::optional<int> nchannels_per_net_peer;

  Bytes buffsize = 4_MiB;
  Bytes ll_buffsize = 512_KiB;
  Bytes ll128_buffsize = 4'915'200_B;
  std::optional<Bytes> p2p_net_chunksize;
  Bytes p2p_pci_chunksize = 128_KiB;
  Bytes p2p_nvl_chunksize = 512_KiB;

  bool nvls_enable = true;
  bool mnnvl_enable = true;  ///< NVLink between hosts.
  bool collnet_enable = false;
  int collnet_node_threshold = 2;

  bool p2p_disable = false;
  std::optional<PathType> p2p_level;
  bool shm_disable = false;

  bool net_is_socket = false;  ///< NCCL_NET=Socket.
  bool ib_disable = false;
  NicFilter ib_hca;
  PathType net_gdr_level = PathType::p2c;
  std::optional<bool> net_gdr_read;
  bool pxn_disable = false;
  PxnLevel p2p_pxn_level = PxnLevel::always;
  CrossNic cross_nic = CrossNic::if_faster;

  int ib_qps_per_connection = 1;
  std::optional<bool> ib_adaptive_routing;  ///< By default, on for InfiniBand and off for RoCE.
  std::optional<int> socket_nthreads;
  std::optional<int> nsocks_perthread;

  std::shared_ptr<const GraphFile> graphs;  ///< NCCL_GRAPH_FILE names this or the next.
  std::shared_ptr<const ChannelLog> log;
  std::shared_ptr<const TunerConfig> tuner;  ///< NCCL_TUNER_CONFIG_FILE.

  std::vector<std::string> warnings;  ///< One for each variable that was given and has no effect.

  bool allows_pxn() const { return version.has_pxn() && !pxn_disable; }
  bool wants_collnet(int nodes) const { return collnet_enable && nodes > 1 && nodes >= collnet_node_threshold; }
  /// The TCP streams of one connection.
  int socket_streams() const { return socket_nthreads.value_or(1) * nsocks_perthread.value_or(1); }
};

/// Each assignment is one `--env NAME=VALUE`; of two with the same name, the later wins. Throws an InputError for a bad
/// value, and for a name that is known to be made up.
Environment parse_environment(std::span<const std::string> assignments, Version version = {});

}  // namespace collsim::nccl
