// Why a run can be slower or faster than expected, and how to find out on the real machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/formats/logs/logged_run.h"

namespace collsim::checking {

enum class Cause : std::uint8_t {
  fewer_nics,
  slow_link,
  no_gdr,
  tcp_fallback,
  no_nvlink,
  no_nvls,
  few_channels,
  oversubscribed,
  high_latency,
  launch_mode,
  // Of a run that is too fast:
  faster_network,
  faster_links,
  sharp,
  more_channels,
  low_latency,
  // Of either:
  unexplained,
};

std::string_view cause_name(Cause cause);
/// A command, and what it shows if this is the cause.
std::string_view confirmation_of(Cause cause, LibraryName library);
/// The fault that NAME=VALUE brings about, if it keeps NCCL from using some of the hardware.
std::optional<Cause> cause_set_by(std::string_view assignment);
/// Whether the run's own debug lines or variables show it.
bool is_shown_by(const LoggedRun& run, Cause cause);

}  // namespace collsim::checking
