// The variables of HCCL that change its speed, as its user guide defines them (github.com/hicann/hccl).
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/units.h"
#include "sim/schedule/collective.h"

namespace collsim::hccl {

/// The first four work inside a node, and the rest between nodes.
enum class Algorithm : std::uint8_t { mesh, star, recursive_doubling, direct, ring, rhd, nhr, nb, pipeline, pairwise };

struct Settings {
  /// What HCCL_ALGO asks for between nodes.
  std::optional<Algorithm> algorithm_for(Collective collective) const;

  std::optional<Algorithm> algorithm;
  std::map<Collective, std::optional<Algorithm>> algorithm_by_collective;
  Bytes buffer = 200_MiB;
  bool is_deterministic = false;
  bool uses_vector_cores = false;  ///< To issue the steps, in place of the host.
  int queue_pairs = 1;
  Bytes least_for_a_queue_pair = 512_KiB;
  std::vector<std::string> warnings;
};

/// Each is NAME=VALUE. Throws an InputError at the first that is wrong.
Settings parse_settings(std::span<const std::string> assignments);

}  // namespace collsim::hccl
