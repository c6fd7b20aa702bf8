#include "sim/engine/shortcuts/folded_legs.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <boost/container/flat_map.hpp>

namespace collsim {
namespace {

constexpr std::int32_t none = -1;
/// Looking through more of a leg's resources for one that covers another would take longer than it saves.
constexpr std::size_t most_covers_tried = 256;
constexpr double least_load_of_a_bottleneck = 0.97;

struct SharedResource {
  Bandwidth capacity;
  boost::container::flat_map<Waypoint, double> weights;  ///< Of the legs that use it.
  int copies = 0;
  double load = 0;  ///< Slots of a chunk, over the capacity.

  /// If so, the other is never full unless this one is too.
  bool covers(const SharedResource& other) const {
    return std::ranges::all_of(other.weights, [&](const auto& theirs) {
      const auto ours = weights.find(theirs.first);
      return ours != weights.end() && ours->second / capacity.value() >= theirs.second / other.capacity.value();
    });
  }
};

class LegFolder {
 public:
  LegFolder(const TransferGraph& graph, const Symmetry& symmetry)
      : graph_{graph}, symmetry_{symmetry}, resources_(symmetry.resources.sizes.size()) {
    std::vector<std::int32_t> examples(resources_.size(), none);
    for (std::size_t index = 0; index < graph.transfers().size(); ++index) {
      const TransferGraph::Transfer& transfer = graph.transfers()[index];
      const std::int32_t kind = symmetry.transfers.of[index];
      if (kind == std::ssize(folded_.first_legs)) add_class(graph.itinerary_of(transfer));
      for (const TransferGraph::TaggedUse use : graph.uses_of(transfer)) {
        std::int32_t& example = examples[class_of(use)];
        if (example == none) example = use.resource;
        if (example == use.resource) add_use(use, kind, transfer.slots);
      }
    }
  }

  /// The busiest resources go first, as only those can cover others.
  FoldedLegs take() {
    std::ranges::stable_sort(resources_, std::greater{}, &SharedResource::load);
    std::vector<const SharedResource*> kept;
    for (const SharedResource& resource : resources_) {
      if (resource.load >= least_load_of_a_bottleneck * resources_.front().load) folded_.bottlenecks += resource.copies;
      if (is_covered(resource, kept)) continue;
      for (const auto& [leg, weight] : resource.weights)
        folded_.legs[leg].uses.push_back({static_cast<ResourceId>(kept.size()), weight});
      kept.push_back(&resource);
      folded_.capacities.push_back(resource.capacity);
    }
    return std::move(folded_);
  }

 private:
  std::int32_t class_of(TransferGraph::TaggedUse use) const { return symmetry_.resources.of[use.resource]; }

  void add_class(const TransferGraph::Itinerary& itinerary) {
    std::vector<Leg>& legs = folded_.legs;
    folded_.first_legs.push_back(itinerary.empty() ? at_end : static_cast<Waypoint>(legs.size()));
    for (const Leg& leg : itinerary) {
      legs.push_back(leg);
      legs.back().next = &leg == &itinerary.back() ? at_end : static_cast<Waypoint>(legs.size());
    }
  }

  void add_use(TransferGraph::TaggedUse use, std::int32_t kind, std::int64_t slots) {
    const auto [leg, weight] = graph_.tag_of(use);
    SharedResource& resource = resources_[class_of(use)];
    resource.capacity = graph_.capacities()[use.resource];
    resource.copies = symmetry_.resources.sizes[class_of(use)];
    resource.weights[folded_.first_legs[kind] + leg] += weight;
    resource.load += weight * static_cast<double>(slots) / resource.capacity.value();
  }

  bool is_covered(const SharedResource& resource, const std::vector<const SharedResource*>& kept) const {
    const std::span<const Use> uses = folded_.legs[resource.weights.begin()->first].uses;
    const auto covers = [&](const Use& use) { return kept[use.resource]->covers(resource); };
    return std::ranges::any_of(uses.first(std::min(uses.size(), most_covers_tried)), covers);
  }

  const TransferGraph& graph_;
  const Symmetry& symmetry_;
  std::vector<SharedResource> resources_;  // For each class.
  FoldedLegs folded_;
};

}  // namespace

FoldedLegs fold_legs(const TransferGraph& graph, const Symmetry& symmetry) { return LegFolder{graph, symmetry}.take(); }

}  // namespace collsim
