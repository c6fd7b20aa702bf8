#include "sim/engine/shortcuts/step_loads.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "sim/cost/journeys.h"

namespace collsim {
namespace {

constexpr std::size_t most_latencies = 12;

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

LoadCounter::LoadCounter(const Network& network, const Schedule& schedule, Seed seed)
    : network_{network}, schedule_{schedule}, pricer_{network, schedule, seed} {}

StepLoads LoadCounter::take() { return std::exchange(loads_, {}); }

bool LoadCounter::add(std::int32_t part, std::int32_t step, IndexRange members) {
  const Program& program = *schedule_.parts[part].program;
  ways_.resize(std::max<std::size_t>(ways_.size(), program.members));
  const auto are_twins = [&](std::optional<ArcId> a, std::optional<ArcId> b) {
    return a && b && network_.arcs()[*a].to == network_.arcs()[*b].to &&
           network_.arcs()[*a].nominal == network_.arcs()[*b].nominal &&
           network_.arcs()[*a].latency == network_.arcs()[*b].latency;
  };
  bool is_simple = true;
  std::optional<ArcId> last_arc;
  for (int member = members.first; is_simple && member < members.end; ++member) {
    const std::optional<ArcId> own_arc = sole_arc(schedule_.parts[part], member);
    if (!are_twins(own_arc, std::exchange(last_arc, own_arc))) flush_ways();
    is_simple = add_sender(part, program.steps[step].sends.first, member, own_arc);
  }
  flush_ways();
  return is_simple && loads_.classes.size() <= most_latencies;
}

/// Ranks that hang on one switch by one link each have the same ways from there on, unless routes depend on the sender.
/// That spares nearly all the routing of an all-to-all.
std::optional<ArcId> LoadCounter::sole_arc(const Part& part, int member) const {
  const Rank rank = part.channel.ranks[member];
  const bool qualifies = network_.to_forwarders(rank).size() == 1 && network_.to_ranks(rank).empty() &&
                         part.channel.nics.empty() && network_.topology().routing != Routing::ecmp;
  return qualifies ? std::optional{network_.to_forwarders(rank).front().arc} : std::nullopt;
}

bool LoadCounter::add_sender(std::int32_t part, std::int32_t send, int member, std::optional<ArcId> own_arc) {
  bool is_simple = true;
  std::map<Duration, std::int64_t> counts;
  auto counting = counts.end();
  const Bytes slot_size = schedule_.parts[part].slot_size();
  for_each_journey(schedule_, part, send, member, 0, [&](const Journey& journey, std::int64_t slots) {
    const Bytes size = slot_size * static_cast<double>(slots);
    if (!loads_.size) loads_.size = size;
    Way& way = ways_[journey.receiver];
    is_simple = is_simple && size == *loads_.size && journey.receiver != member &&
                (way.count > 0 || find_way(journey, own_arc));
    if (!is_simple) return;
    ++way.count;
    if (counting == counts.end() || counting->first != way.latency) counting = counts.try_emplace(way.latency).first;
    ++counting->second;
  });

  if (!is_simple || counts.size() > most_latencies) return false;
  for (const auto& [latency, count] : counts) {
    loads_.transfers += count;
    if (own_arc) add_use(class_of(latency), {*own_arc}, 0, count);
  }
  if (counts.empty()) {
    loads_.has_idle_lane = true;
  } else {
    class_of(counts.rbegin()->first).is_a_lanes_last = true;
  }
  return loads_.classes.size() <= most_latencies;
}

bool LoadCounter::find_way(const Journey& journey, std::optional<ArcId> own_arc) {
  Way& way = ways_[journey.receiver];
  way.first_place = own_arc ? 1 : 0;
  way.uses.first = static_cast<std::int32_t>(uses_.size());
  bool is_simple = true;
  for_each_leg(pricer_, journey, [&](const Leg& leg) {
    if (leg.holds_lane) way.latency = rounded(leg.latency);
    is_simple = is_simple && (leg.holds_lane || leg.is_reduction);
    for (const Use& use : leg.uses) {
      // Resources beyond the arcs may be the sender's own, which twins don't share.
      is_simple = is_simple && (use.resource < std::ssize(network_.arcs())) == leg.holds_lane;
      if (use.resource != own_arc) uses_.push_back(use);
    }
  });
  way.uses.end = static_cast<std::int32_t>(uses_.size());
  receivers_with_ways_.push_back(journey.receiver);
  return is_simple;
}

LatencyClass& LoadCounter::class_of(Duration latency) {
  LatencyClass& kind = loads_.classes[latency];
  if (kind.weights.empty()) {
    kind.weights.resize(capacities().size());
    kind.places.resize(network_.arcs().size());
  }
  return kind;
}

void LoadCounter::flush_ways() {
  for (const int receiver : receivers_with_ways_) {
    Way& way = ways_[receiver];
    if (loads_.classes.size() <= most_latencies) {
      LatencyClass& kind = class_of(way.latency);
      int place = way.first_place;
      for (const Use& use : way.uses.of(uses_)) {
        add_use(kind, use, place, way.count);
        place += use.resource < std::ssize(network_.arcs()) ? 1 : 0;
      }
      kind.places_of_all = std::min(kind.places_of_all, place);
    }
    way.count = 0;
  }
  receivers_with_ways_.clear();
  uses_.clear();
}

}  // namespace collsim
