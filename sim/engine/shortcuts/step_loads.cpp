#include "sim/engine/shortcuts/step_loads.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "sim/cost/journeys.h"

namespace collsim {
namespace {

constexpr std::size_t most_latencies = 12;
constexpr int fewest_peers_to_share = 8;

/// Sums of the same latencies in another order differ in their last bits.
Duration rounded(Duration latency) { return Duration{std::round(latency.value() * 1e15) / 1e15}; }

void add_use(LatencyClass& kind, Use use, int place, std::int64_t count) {
  kind.weights[use.resource] +=
      count * static_cast<std::int64_t>(use.weight == 1 ? one_whole : std::ceil(use.weight * one_whole));
  if (place < kind.places_of_all && use.resource < std::ssize(kind.places)) kind.places[use.resource] |= 1U << place;
}

}  // namespace

bool StepLoads::merge(StepLoads&& other) {
  if (size && other.size && *size != *other.size) return false;
  if (!size) size = other.size;
  transfers += other.transfers;
  has_idle_lane = has_idle_lane || other.has_idle_lane;
  classes.merge(other.classes);  // That leaves there the classes that both have.
  for (const auto& [latency, theirs] : other.classes) {
    LatencyClass& ours = classes.at(latency);
    std::ranges::transform(ours.weights, theirs.weights, ours.weights.begin(), std::plus{});
    std::ranges::transform(ours.places, theirs.places, ours.places.begin(), std::bit_or{});
    ours.places_of_all = std::min(ours.places_of_all, theirs.places_of_all);
    ours.is_a_lanes_last = ours.is_a_lanes_last || theirs.is_a_lanes_last;
  }
  return classes.size() <= most_latencies;
}

LoadCounter::LoadCounter(const Network& network, const Schedule& schedule, const Gateways& gateways, Seed seed)
    : network_{network}, schedule_{schedule}, gateways_{gateways}, pricer_{network, schedule, seed} {}

StepLoads LoadCounter::take() { return std::exchange(loads_, {}); }

bool LoadCounter::add(std::int32_t part, std::int32_t send, std::span<const int> members) {
  const std::vector<Rank>& ranks = schedule_.parts[part].channel.ranks;
  ways_.resize(std::max(ways_.size(), ranks.size()));
  bool is_simple = true;
  for (std::size_t index = 0; is_simple && index < members.size(); ++index) {
    if (!receivers_with_ways_.empty() && !gateways_.have_like_ramps(ranks[members[index - 1]], ranks[members[index]]))
      flush_ways();
    is_simple = add_sender(part, send, members[index]);
  }
  flush_ways();
  return is_simple;
}

bool LoadCounter::add_sender(std::int32_t part, std::int32_t send, int member) {
  const Channel& channel = schedule_.parts[part].channel;
  const bool routes_go_by_sender =
      !channel.nics.empty() || network_.topology().routing == Routing::ecmp || schedule_.parts[part].carrier;
  const bool has_few_peers =
      schedule_.parts[part].program->sends[send].to.count.evaluate({.self = member}) < fewest_peers_to_share;
  const std::span<const ArcId> ramp =
      routes_go_by_sender || has_few_peers ? std::span<const ArcId>{} : gateways_.ramp(channel.ranks[member]);
  const Bytes slot_size = schedule_.parts[part].slot_size();
  bool is_simple = true;
  tallies_.clear();
  for_each_journey(schedule_, part, send, member, 0, [&](const Journey& journey, std::int64_t slots) {
    const Bytes size = slot_size * static_cast<double>(slots);
    if (!loads_.size) loads_.size = size;
    const bool is_far = !ramp.empty() && gateways_.are_far(channel.ranks[member], channel.ranks[journey.receiver]);
    is_simple = is_simple && size == *loads_.size && journey.receiver != member &&
                add_transfer(journey, is_far ? ramp : ramp.first(0));
  });
  if (!is_simple) return false;

  for (const Tally& tally : tallies_) {
    loads_.transfers += tally.transfers;
    LatencyClass& kind = class_of(tally.latency);
    for (int place = 0; tally.by_ramp > 0 && place < std::ssize(ramp); ++place)
      add_use(kind, {ramp[place]}, place, tally.by_ramp);
  }
  if (tallies_.empty()) {
    loads_.has_idle_lane = true;
  } else {
    class_of(std::ranges::max(tallies_, {}, &Tally::latency).latency).is_a_lanes_last = true;
  }
  return true;
}

bool LoadCounter::add_transfer(const Journey& journey, std::span<const ArcId> ramp) {
  Way& shared = ways_[journey.receiver];
  if (ramp.empty() || shared.count == 0) {
    const std::optional<Way> way = find_way(journey);
    if (!way) return false;
    if (!can_share(*way, ramp)) {
      add_way(*way);
      ++tally_of(way->latency).transfers;
      uses_.resize(way->uses.first);
      return true;
    }
    const auto skipped = static_cast<int>(ramp.size());
    shared = {0, way->latency, {way->uses.first + skipped, way->uses.end}, skipped};
    receivers_with_ways_.push_back(journey.receiver);
  }
  ++shared.count;
  Tally& tally = tally_of(shared.latency);
  ++tally.transfers;
  ++tally.by_ramp;
  return true;
}

std::optional<LoadCounter::Way> LoadCounter::find_way(const Journey& journey) {
  Way way{.count = 1, .uses = {static_cast<std::int32_t>(uses_.size())}};
  bool is_simple = true;
  for_each_leg(pricer_, journey, [&](const Leg& leg) {
    if (leg.holds_lane) way.latency = rounded(leg.latency);
    const auto is_in_place = [&](const Use& use) {
      return (use.resource < std::ssize(network_.arcs())) == leg.holds_lane;
    };
    is_simple = is_simple && (leg.holds_lane || leg.is_reduction) && !leg.uses.empty() &&
                std::ranges::all_of(leg.uses, is_in_place);
    uses_.insert(uses_.end(), leg.uses.begin(), leg.uses.end());
  });
  way.uses.end = static_cast<std::int32_t>(uses_.size());
  if (!is_simple || loads_.classes.size() > most_latencies) return std::nullopt;
  class_of(way.latency);
  return way;
}

bool LoadCounter::can_share(const Way& way, std::span<const ArcId> ramp) const {
  const std::span<const Use> uses = way.uses.of(uses_);
  if (ramp.empty() || uses.size() < ramp.size() ||
      !std::ranges::equal(ramp, uses.first(ramp.size()), {}, {}, &Use::resource))
    return false;
  return std::ranges::all_of(uses, [&](const Use& use) {
    return use.resource >= std::ssize(network_.arcs()) || gateways_.is_shared(network_.arcs()[use.resource].nominal);
  });
}

LoadCounter::Tally& LoadCounter::tally_of(Duration latency) {
  const auto found = std::ranges::find(tallies_, latency, &Tally::latency);
  return found != tallies_.end() ? *found : tallies_.emplace_back(Tally{latency});
}

LatencyClass& LoadCounter::class_of(Duration latency) {
  LatencyClass& kind = loads_.classes[latency];
  if (kind.weights.empty()) {
    kind.weights.resize(capacities().size());
    kind.places.resize(network_.arcs().size());
  }
  return kind;
}

void LoadCounter::add_way(const Way& way) {
  LatencyClass& kind = class_of(way.latency);
  int place = way.first_place;
  for (const Use& use : way.uses.of(uses_)) {
    add_use(kind, use, place, way.count);
    place += use.resource < std::ssize(network_.arcs()) ? 1 : 0;
  }
  kind.places_of_all = std::min(kind.places_of_all, place);
}

void LoadCounter::flush_ways() {
  for (const int receiver : receivers_with_ways_) add_way(std::exchange(ways_[receiver], {}));
  receivers_with_ways_.clear();
  uses_.clear();
}

}  // namespace collsim
