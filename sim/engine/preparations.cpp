#include "sim/engine/preparations.h"

#include "sim/cost/network_pricer.h"
#include "sim/engine/memory.h"
#include "sim/topology/faults.h"

namespace collsim {
namespace {

/// Folding lists one round of every step, which for more legs than this would take over a gigabyte.
constexpr std::int64_t most_legs_folded = 12'000'000;

template <typename Value>
const Value* or_null(const std::optional<Value>& value) {
  return value ? &*value : nullptr;
}

}  // namespace

Preparations::Preparations(const Network& network, Schedule schedule, Seed seed)
    : network_{network}, schedule_{std::move(schedule)}, seed_{seed}, census_{census_of(schedule_)} {
  // What happens at one time would be spread thin over a row of calls.
  if (has_late_ranks(network.topology()) || !network.topology().timed_faults.empty()) schedule_.call.overlapping = 1;
}

const Epochs& Preparations::epochs() const {
  return epochs_.get([&] { return epochs_of(network_.topology()); });
}

std::unique_ptr<Pricer> Preparations::pricer() const {
  return std::make_unique<NetworkPricer>(network_, schedule_, seed_);
}

const Demand& Preparations::demand() const {
  return demand_.get([&] { return demand_of(network_, schedule_, seed_); });
}

const TypicalTransfer& Preparations::typical() const {
  return typical_.get([&] { return typical_transfer(schedule_, *pricer()); });
}

std::int64_t Preparations::in_legs(std::int64_t transfers) const {
  if (transfers < least_transfers_sampled) return transfers;
  return static_cast<std::int64_t>(static_cast<double>(transfers) * typical().legs);
}

std::optional<TransferGraph> Preparations::graph() const {
  const std::int64_t listed = census_.distinct;
  const bool is_large = listed >= least_transfers_sampled;
  if (is_large && (in_legs(listed) > most_legs_folded || !fits_in_memory(memory_to_fold(listed, typical()))))
    return std::nullopt;
  const std::unique_ptr<Pricer> prices = pricer();
  if (!can_be_folded(schedule_, *prices)) return std::nullopt;
  // Memory that is reserved and never touched costs nothing, and growing into it would.
  const double likely_uses = is_large ? 2 * typical().uses * static_cast<double>(listed) : 0;
  return TransferGraph{schedule_, *prices, static_cast<std::size_t>(listed), static_cast<std::size_t>(likely_uses)};
}

const Fold* Preparations::fold(const Scratch& scratch) const {
  return or_null(fold_.get([&] {
    const std::optional<TransferGraph>& listed = scratch.get([&] { return graph(); });
    return listed ? Fold::by_symmetry(schedule_, *listed) : std::nullopt;
  }));
}

const Fold* Preparations::priced_once() const {
  return or_null(priced_once_.get([&] {
    const std::optional<TransferGraph> listed = graph();
    return listed ? std::optional{Fold::priced_once(schedule_, *listed)} : std::nullopt;
  }));
}

const Merger* Preparations::merger(Likeness likeness, const Scratch& scratch) const {
  return or_null(mergers_[static_cast<int>(likeness)].get([&] {
    const std::optional<TransferGraph>& listed = scratch.get([&] { return graph(); });
    return listed ? Merger::of(schedule_, *listed, likeness) : std::nullopt;
  }));
}

const Lockstep* Preparations::lockstep(const Reporter& report) const {
  return or_null(lockstep_.get([&] { return Lockstep::of(network_, schedule_, seed_, report); }));
}

}  // namespace collsim
