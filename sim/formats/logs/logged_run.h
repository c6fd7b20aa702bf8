// What the output of nccl-tests or hccl_test says about one sweep of sizes.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/units.h"
#include "sim/schedule/collective.h"
#include "sim/topology/topology.h"

namespace collsim {

/// A collective that would print these rows, and with how many ranks in a group.
struct Reading {
  Collective collective = Collective::all_reduce;
  int least_ranks = 1;
  int most_ranks = std::numeric_limits<int>::max();
  bool is_likely = true;  ///< False if it usually validates other columns than these.

  bool allows(int ranks) const { return least_ranks <= ranks && ranks <= most_ranks; }
};

struct LoggedGpu {
  int rank = 0;
  int group = 0;
  std::string host;
  int device = 0;  ///< As CUDA numbers those that the process can see.
  std::string model;
  std::optional<int> compute_capability;  ///< In tenths, if the model is known.
};

/// What NCCL's debug lines show of its transports.
enum class Sign : std::uint8_t { sockets, rdma, gpu_direct, host_memory, no_nvls };

/// Whatever the log does not say is absent or empty.
struct LoggedRun {
  Location where;  ///< Of its first row.
  LibraryName library = LibraryName::nccl;
  std::vector<Reading> readings;  ///< At least one.
  std::vector<Bytes> sizes;       ///< Ascending, and above 0.
  std::vector<Duration> times;    ///< Out of place; the median, where a size was repeated.

  std::vector<LoggedGpu> gpus;  ///< By rank. People often paste only some.
  std::optional<int> ranks;     ///< These two are from debug lines or a command line.
  std::optional<int> nodes;
  std::optional<int> threads;  ///< Of a process.
  std::optional<int> gpus_per_thread;
  bool uses_graphs = false;
  std::string version;
  std::vector<std::string> environment;  ///< Each is NAME=VALUE.
  std::string datatype = "float";
  std::string operation = "sum";
  int root = 0;
  std::set<Sign> signs;
  bool has_wrong_values = false;
};

}  // namespace collsim
