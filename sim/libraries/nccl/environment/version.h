// A release of NCCL, and what sets it apart from the others.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/error.h"
#include "sim/libraries/nccl/environment/vocabulary.h"

namespace collsim::nccl {

/// Release 2.`minor`. No patch release changes what the model goes by.
struct Version {
  static constexpr int newest = 30;
  int minor = newest;

  bool has(Algorithm algorithm) const;
  bool has_pxn() const { return minor >= 12; }
  /// Whether NCCL_ALGO and NCCL_PROTO may name collectives, and leaving a call no algorithm is an error.
  bool has_lists_by_collective() const { return minor >= 24; }
  int most_channels() const { return minor >= 25 ? 64 : 32; }

  bool operator==(const Version&) const = default;
};

/// "2.18", "2.18.3", or as NCCL prints it, "2.18.3+cuda12.2".
Version parse_version(std::string_view text, const Location& where);

/// The value of `--library-version`, or the newest if that is empty.
Version version_asked_for(std::string_view option);

/// "2.18".
std::string to_string(Version version);

}  // namespace collsim::nccl
