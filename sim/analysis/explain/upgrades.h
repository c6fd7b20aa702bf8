// What would make a run faster, found by simulating each change.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/analysis/explain/link_use.h"
#include "sim/analysis/request.h"
#include "sim/analysis/result.h"
#include "sim/topology/topology.h"

namespace collsim {

struct Change {
  enum class Kind : std::uint8_t {
    algorithm,
    channels,
    repair_degraded,
    repair_cut,  ///< Cut ranks stay out, so that the job is the same.
    repair_all,
    avoid_timed_faults,
    replace_stragglers,
    stop_background,
    double_tier,
    double_all_links,
    halve_latencies,
    halve_alpha,
    double_reduce_rate,
  };

  Kind kind = Kind::algorithm;
  int tier = 0;      ///< For `double_tier`.
  int channels = 0;  ///< For `channels`.

  bool is_free() const { return kind == Kind::algorithm || kind == Kind::channels; }
};

struct Upgrade {
  Change change;
  std::string algorithm;  ///< That ran; only a library's `auto` chooses again after each change.
  Duration time;
  double saving = 0;  ///< The share of the time that it saves; below 0 if it costs.

  /// A smaller saving could be the error of a shortcut.
  bool helps() const { return saving > 0.005; }
};

/// `request` has one size, and `baseline` is what `run` gave for it. Best first.
std::vector<Upgrade> try_upgrades(const Topology& topology, const RunRequest& request, const Result& baseline,
                                  std::span<const Tier> tiers, std::span<const TierUse> uses);

}  // namespace collsim
