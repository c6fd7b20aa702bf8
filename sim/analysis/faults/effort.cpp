#include "sim/analysis/faults/effort.h"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

namespace collsim {
namespace {

/// A SuperPOD of 1,024 nodes has about 97,000. Each has a result to keep, even if it is borrowed.
constexpr std::int64_t most_failures = 250'000;

/// What a failure costs is counted in transfers. Beyond this many, the engine's shortcuts take over.
constexpr std::int64_t most_transfers_counted = 5'000'000;
/// Routing, planning and bounds take as long for a link as so many transfers do.
constexpr std::int64_t transfers_for_a_link = 20;
/// With no bounds, and just one plan.
constexpr std::int64_t transfers_for_a_link_traced = 2;
/// About an hour on one core.
constexpr std::int64_t most_transfers = 5'000'000'000;

constexpr std::string_view way_out = "try fewer nodes, or single failures with `collsim run --cut`";

std::int64_t least_tracing_work(const Topology& topology) {
  return transfers_for_a_link_traced * std::ssize(topology.links);
}

void require_traceable(const Topology& topology, std::int64_t failures, std::int64_t work_of_one) {
  if (const std::int64_t most = most_transfers / work_of_one; failures > most) {
    throw InputError{fmt::format("'{}' has {} failures that must each be routed; at its size, the limit is {}; {}",
                                 topology.name, failures, most, way_out)};
  }
}

}  // namespace

std::int64_t tracing_work(const Baseline& baseline) {
  return std::max(least_tracing_work(baseline.topology()), baseline.distinct_transfers());
}

std::int64_t simulation_work(const Baseline& baseline, std::size_t failures) {
  const std::int64_t of_one = std::min(baseline.result().transfers, most_transfers_counted) +
                              transfers_for_a_link * std::ssize(baseline.topology().links);
  return static_cast<std::int64_t>(failures) * of_one * baseline.options().surroundings.trials;
}

/// A failure inside a node may borrow all its figures, but any other is at least routed.
void require_manageable(std::span<const Failure> failures, const Topology& topology) {
  if (failures.empty()) throw InputError{fmt::format("'{}' has no link, NIC or switch that can fail", topology.name)};
  if (std::ssize(failures) > most_failures) {
    throw InputError{fmt::format("'{}' has {} links, NICs and switches that can fail; the limit is {}; {}",
                                 topology.name, failures.size(), most_failures, way_out)};
  }
  const std::int64_t outside = std::ranges::count_if(failures, [&](const Failure& failure) {
    return !topology.devices[failure.device].node && !topology.devices[failure.other_end.value_or(failure.device)].node;
  });
  require_traceable(topology, outside, least_tracing_work(topology));
}

void require_few_traces(const Baseline& baseline, std::size_t failures) {
  require_traceable(baseline.topology(), static_cast<std::int64_t>(failures), tracing_work(baseline));
}

void require_few_simulations(const Baseline& baseline, std::size_t failures) {
  if (const std::int64_t work = simulation_work(baseline, failures); work > most_transfers) {
    throw InputError{fmt::format("{} failures need a simulation each, of {} transfers in all; the limit is {}; {}",
                                 failures, work, most_transfers, way_out)};
  }
}

}  // namespace collsim
