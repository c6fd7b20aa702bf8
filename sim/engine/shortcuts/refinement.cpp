#include "sim/engine/shortcuts/refinement.h"

#include <algorithm>
#include <utility>

#include "sim/core/random.h"

namespace collsim {
namespace {

constexpr std::int64_t most_edge_visits = 120'000'000;

/// A tree of any size needs fewer.
constexpr int most_passes_for_roles = 64;

/// How long a transfer keeps a resource busy, if a slot is a byte.
double load_of(const TransferGraph& graph, const TransferGraph::Transfer& transfer, TransferGraph::TaggedUse use) {
  return static_cast<double>(transfer.slots) * graph.tag_of(use).weight / graph.capacities()[use.resource].value();
}

std::vector<double> loads_of(const TransferGraph& graph) {
  std::vector<double> loads(graph.capacities().size());
  for (const TransferGraph::Transfer& transfer : graph.transfers()) {
    for (const TransferGraph::TaggedUse use : graph.uses_of(transfer))
      loads[use.resource] += load_of(graph, transfer, use);
  }
  return loads;
}

/// Of its latencies, of how long it takes alone, and of how busy its busiest resource is.
Colour colour_of_costs(const TransferGraph& graph, const TransferGraph::Transfer& transfer,
                       std::span<const double> loads) {
  double alone = 0;
  double busiest = 0;
  for (const TransferGraph::TaggedUse use : graph.uses_of(transfer)) {
    alone = std::max(alone, load_of(graph, transfer, use));
    busiest = std::max(busiest, loads[use.resource]);
  }
  return mix(mix(transfer.itinerary, colour_of(alone)), colour_of(busiest));
}

std::vector<Colour> colours_of_transfers(const TransferGraph& graph, Likeness likeness) {
  const std::vector<double> loads = likeness == Likeness::costs ? loads_of(graph) : std::vector<double>{};
  std::vector<Colour> colours;
  colours.reserve(graph.transfers().size());
  for (const TransferGraph::Transfer& transfer : graph.transfers()) {
    const Colour legs =
        likeness == Likeness::costs ? colour_of_costs(graph, transfer, loads) : graph.itinerary_of(transfer).size();
    colours.push_back(mix(mix(transfer.journey.send, transfer.slots), legs));
  }
  return colours;
}

class Colouring {
 public:
  Colouring(const TransferGraph& graph, Likeness likeness)
      : graph_{graph}, members_{graph.member_colours()}, transfers_{colours_of_transfers(graph, likeness)} {}

  /// From now on, transfers differ if their resources do.
  void add_resources() {
    for (const Bandwidth capacity : graph_.capacities()) resources_.push_back(mix(colour_of(capacity.value()), 0));
  }

  /// Each transfer takes its colour from its neighbours, and passes it back to them. Sums make the order immaterial.
  void refine() {
    const bool sees_resources = !resources_.empty();
    members_before_ = members_;
    resources_before_ = resources_;
    for (std::size_t index = 0; index < transfers_.size(); ++index) {
      const TransferGraph::Transfer& transfer = graph_.transfers()[index];
      const auto uses = sees_resources ? graph_.uses_of(transfer) : std::span<const TransferGraph::TaggedUse>{};
      Colour around = 0;
      for (const std::int32_t end : graph_.ends_of(transfer)) around += mix(members_before_[end], 1);
      for (const auto [resource, tag] : uses) around += mix(resources_before_[resource], tag);
      const Colour colour = mix(mix(transfers_[index], members_before_[graph_.root_of(transfer)]), around);

      transfers_[index] = colour;
      members_[graph_.root_of(transfer)] += colour;
      const Colour for_ends = mix(colour, 1);
      for (const std::int32_t end : graph_.ends_of(transfer)) members_[end] += for_ends;
      for (const auto [resource, tag] : uses) resources_[resource] += mix(colour, tag);
    }
  }

  Classes members() const { return classes_of(members_); }
  Classes resources() const { return classes_of(resources_); }
  Classes transfers() const { return classes_of(transfers_); }

 private:
  const TransferGraph& graph_;
  std::vector<Colour> members_;
  std::vector<Colour> transfers_;
  std::vector<Colour> resources_;
  std::vector<Colour> members_before_;
  std::vector<Colour> resources_before_;
};

bool folds_in_half(const Classes& members) { return 2 * members.sizes.size() <= members.of.size(); }

}  // namespace

std::optional<Symmetry> find_symmetry(const TransferGraph& graph, int passes_allowed) {
  Colouring colouring{graph, Likeness::costs};
  colouring.add_resources();
  std::size_t member_classes = 0;
  std::size_t resource_classes = 0;
  const std::int64_t budget = std::max<std::int64_t>(most_edge_visits, passes_allowed * graph.edge_count());
  for (std::int64_t visits = 0; visits < budget; visits += graph.edge_count()) {
    colouring.refine();
    Classes members = colouring.members();
    if (!folds_in_half(members)) return std::nullopt;
    // Counting the resources can wait for a pass in which the members stay as they are.
    if (std::exchange(member_classes, members.sizes.size()) != members.sizes.size()) {
      resource_classes = 0;
      continue;
    }
    const std::size_t count = colouring.resources().sizes.size();
    if (std::exchange(resource_classes, count) == count) return Symmetry{std::move(members), colouring.transfers()};
  }
  return std::nullopt;
}

std::optional<Symmetry> find_roles(const TransferGraph& graph, Likeness likeness) {
  Colouring colouring{graph, likeness};
  std::size_t roles = 0;
  for (int pass = 0; pass < most_passes_for_roles; ++pass) {
    colouring.refine();
    Classes members = colouring.members();
    if (!folds_in_half(members)) return std::nullopt;
    if (std::exchange(roles, members.sizes.size()) == members.sizes.size())
      return Symmetry{std::move(members), colouring.transfers()};
  }
  return std::nullopt;
}

}  // namespace collsim
