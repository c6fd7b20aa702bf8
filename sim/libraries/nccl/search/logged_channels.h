// The rings and trees of a log, laid on the nodes of a job.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/libraries/nccl/environment/files.h"
#include "sim/libraries/nccl/search/nodes.h"

namespace collsim::nccl {

struct LoggedChannels {
  struct Channel {
    std::vector<Route> ring;  ///< By node, as is `tree`.
    std::vector<Route> tree;
    bool has_second_tree = false;
  };

  std::vector<Channel> channels;
  std::optional<bool> is_plain_tree;  ///< These two, if the log shows them.
  std::optional<int> nvls_channels;
};

/// Takes the log's first communicator of the group's size. Throws an InputError at the line that does not fit, and adds
/// a warning for what had to be assumed.
LoggedChannels fit_log(const ChannelLog& log, const Nodes& nodes, std::span<const Rank> group,
                       std::vector<std::string>& warnings);

}  // namespace collsim::nccl
