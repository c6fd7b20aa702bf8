#include "sim/engine/shortcuts/folded_legs.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include <boost/container/flat_map.hpp>

#include "sim/core/random.h"

namespace collsim {
namespace {

constexpr std::int32_t none = -1;
/// Looking through more of a leg's resources for one that covers another would take longer than it saves.
constexpr std::size_t most_covers_tried = 256;
constexpr double least_load_of_a_bottleneck = 0.97;

/// Stands for all the resources with one capacity and the same classes of users.
struct SharedResource {
  struct Usage {
    double weight = 0;
    std::int32_t transfers = 0;
  };

  Bandwidth capacity;
  boost::container::flat_map<Waypoint, Usage> users;
  int copies = 0;
  double load = 0;  ///< Slots of one round, over the capacity.

  /// If so, the other is never full unless this one is too.
  bool covers(const SharedResource& other) const {
    return std::ranges::all_of(other.users, [&](const auto& theirs) {
      const auto ours = users.find(theirs.first);
      return ours != users.end() &&
             ours->second.weight / capacity.value() >= theirs.second.weight / other.capacity.value();
    });
  }
};

class LegFolder {
 public:
  /// A class gets the longest or the shortest latencies of its transfers.
  LegFolder(const TransferGraph& graph, const Classes& classes, bool takes_longest) : graph_{graph}, classes_{classes} {
    for (std::int32_t index = 0; index < std::ssize(classes.of); ++index) {
      const TransferGraph::Itinerary& itinerary = graph.itinerary_of(graph.transfers()[index]);
      if (classes.of[index] == std::ssize(folded_.first_legs)) add_class(itinerary, classes.sizes[classes.of[index]]);
      Waypoint waypoint = first_leg_of(index);
      for (const Leg& leg : itinerary) {
        Leg& folded = folded_.legs[waypoint++];
        for (Duration Leg::*wait : {&Leg::latency, &Leg::not_before})
          folded.*wait = takes_longest ? std::max(folded.*wait, leg.*wait) : std::min(folded.*wait, leg.*wait);
      }
    }
  }

  /// As if each of these ranges of transfers had resources of its own.
  std::vector<SharedResource> resources_within(std::span<const IndexRange> ranges) const {
    std::vector<SharedResource> shared;
    Numbering numbering;
    std::vector<Colour> colours(graph_.capacities().size());
    std::vector<std::int32_t> example_of(colours.size(), none);
    for (const IndexRange range : ranges) {
      std::vector<std::int32_t> used;
      for_each_use(range, [&](std::int32_t index, TransferGraph::TaggedUse use) {
        if (colours[use.resource] == 0) used.push_back(use.resource);
        colours[use.resource] += mix(mix(classes_.of[index], 1), use.tag);
      });
      for (const std::int32_t resource : used) {
        const Bandwidth capacity = graph_.capacities()[resource];
        const std::int32_t number =
            numbering.number_of(mix(std::exchange(colours[resource], 0), colour_of(capacity.value())));
        example_of[resource] = number == std::ssize(shared) ? number : none;
        if (number == std::ssize(shared)) shared.push_back({capacity});
        ++shared[number].copies;
      }
      for_each_use(range, [&](std::int32_t index, TransferGraph::TaggedUse use) {
        if (example_of[use.resource] != none) add_user(shared[example_of[use.resource]], index, use);
      });
    }
    return shared;
  }

  /// Whether all the transfers of each of its classes of users go through it.
  bool is_met_by_all(const SharedResource& resource) const {
    return std::ranges::all_of(resource.users, [&](const auto& user) {
      return std::int64_t{resource.copies} * user.second.transfers >= copies_of_legs_[user.first];
    });
  }

  /// For each leg, a resource of its own that lets it go as fast as the fastest of its class can.
  std::vector<SharedResource> speed_limits() const {
    std::vector<double> least(folded_.legs.size(), std::numeric_limits<double>::infinity());
    std::vector<double> slownesses;
    for (std::int32_t index = 0; index < std::ssize(classes_.of); ++index) {
      const TransferGraph::Transfer& transfer = graph_.transfers()[index];
      slownesses.assign(graph_.itinerary_of(transfer).size(), 0);
      for (const TransferGraph::TaggedUse use : graph_.uses_of(transfer)) {
        const auto [leg, weight] = graph_.tag_of(use);
        slownesses[leg] = std::max(slownesses[leg], weight / graph_.capacities()[use.resource].value());
      }
      for (Waypoint leg = first_leg_of(index); const double slowness : slownesses) {
        least[leg] = std::min(least[leg], slowness);
        ++leg;
      }
    }
    std::vector<SharedResource> limits;
    for (Waypoint leg = 0; leg < std::ssize(least); ++leg) {
      if (least[leg] > 0) limits.push_back({Bandwidth{1 / least[leg]}, {{leg, {1, 1}}}});
    }
    return limits;
  }

  /// The busiest resources go first, as only those can cover others.
  FoldedLegs through(const std::vector<SharedResource>& resources) {
    std::vector<const SharedResource*> by_load;
    by_load.reserve(resources.size());
    for (const SharedResource& resource : resources) by_load.push_back(&resource);
    std::ranges::stable_sort(by_load, std::greater{}, &SharedResource::load);
    std::vector<const SharedResource*> kept;
    for (const SharedResource* resource : by_load) {
      if (resource->load >= least_load_of_a_bottleneck * by_load.front()->load) folded_.bottlenecks += resource->copies;
      if (is_covered(*resource, kept)) continue;
      for (const auto& [leg, usage] : resource->users)
        folded_.legs[leg].uses.push_back({static_cast<ResourceId>(kept.size()), usage.weight});
      kept.push_back(resource);
      folded_.capacities.push_back(resource->capacity);
    }
    return std::move(folded_);
  }

 private:
  Waypoint first_leg_of(std::int32_t transfer) const { return folded_.first_legs[classes_.of[transfer]]; }

  template <typename Visit>
  void for_each_use(IndexRange transfers, const Visit& visit) const {
    for (std::int32_t index = transfers.first; index < transfers.end; ++index) {
      for (const TransferGraph::TaggedUse use : graph_.uses_of(graph_.transfers()[index])) visit(index, use);
    }
  }

  void add_class(const TransferGraph::Itinerary& itinerary, std::int32_t copies) {
    std::vector<Leg>& legs = folded_.legs;
    folded_.first_legs.push_back(itinerary.empty() ? at_end : static_cast<Waypoint>(legs.size()));
    for (const Leg& leg : itinerary) {
      legs.push_back(leg);
      legs.back().next = &leg == &itinerary.back() ? at_end : static_cast<Waypoint>(legs.size());
      copies_of_legs_.push_back(copies);
    }
  }

  void add_user(SharedResource& resource, std::int32_t transfer, TransferGraph::TaggedUse use) const {
    const auto [leg, weight] = graph_.tag_of(use);
    SharedResource::Usage& usage = resource.users[first_leg_of(transfer) + leg];
    usage.weight += weight;
    ++usage.transfers;
    resource.load += weight * static_cast<double>(graph_.transfers()[transfer].slots) / resource.capacity.value();
  }

  bool is_covered(const SharedResource& resource, const std::vector<const SharedResource*>& kept) const {
    const std::span<const Use> uses = folded_.legs[resource.users.begin()->first].uses;
    const auto covers = [&](const Use& use) { return kept[use.resource]->covers(resource); };
    return std::ranges::any_of(uses.first(std::min(uses.size(), most_covers_tried)), covers);
  }

  const TransferGraph& graph_;
  const Classes& classes_;
  std::vector<std::int32_t> copies_of_legs_;
  FoldedLegs folded_;
};

std::vector<IndexRange> as_one_range(const TransferGraph& graph) {
  return {{0, static_cast<std::int32_t>(graph.transfers().size())}};
}

std::vector<IndexRange> ranges_of_parts(const TransferGraph& graph) {
  std::vector<IndexRange> ranges;
  std::int32_t part = none;
  for (std::int32_t index = 0; const TransferGraph::Transfer& transfer : graph.transfers()) {
    if (std::exchange(part, transfer.journey.part) != transfer.journey.part) ranges.push_back({index, index});
    ranges.back().end = ++index;
  }
  return ranges;
}

}  // namespace

FoldedLegs harshest_legs(const TransferGraph& graph, const Classes& transfers) {
  LegFolder folder{graph, transfers, true};
  return folder.through(folder.resources_within(as_one_range(graph)));
}

/// Transfers that meet different neighbours from other parts may still all meet the same ones from their own.
FoldedLegs mildest_legs(const TransferGraph& graph, const Classes& transfers) {
  LegFolder folder{graph, transfers, false};
  std::vector<SharedResource> common = folder.speed_limits();
  for (const std::vector<IndexRange>& ranges : {as_one_range(graph), ranges_of_parts(graph)}) {
    for (SharedResource& resource : folder.resources_within(ranges)) {
      if (folder.is_met_by_all(resource)) common.push_back(std::move(resource));
    }
  }
  return folder.through(common);
}

}  // namespace collsim
