#include "sim/engine/shortcuts/refinement.h"

#include <algorithm>
#include <utility>

#include "sim/core/random.h"

namespace collsim {
namespace {

constexpr std::int64_t most_edge_visits = 120'000'000;

/// Colours are well mixed already, so they index an open table as they are. It starts small, to stay in the cache.
Classes classes_of(const std::vector<Colour>& colours) {
  constexpr std::int32_t empty = -1;
  Classes classes;
  classes.of.reserve(colours.size());
  std::vector<Colour> known;
  std::vector<std::int32_t> table(64, empty);
  const auto place_of = [&](Colour colour) -> std::int32_t& {
    std::size_t place = colour;
    while (table[place & (table.size() - 1)] != empty && known[table[place & (table.size() - 1)]] != colour) ++place;
    return table[place & (table.size() - 1)];
  };
  for (const Colour colour : colours) {
    if (2 * known.size() >= table.size()) {
      table.assign(4 * table.size(), empty);
      for (std::int32_t number = 0; number < std::ssize(known); ++number) place_of(known[number]) = number;
    }
    std::int32_t& number = place_of(colour);
    if (number == empty) {
      number = static_cast<std::int32_t>(known.size());
      known.push_back(colour);
      classes.sizes.push_back(0);
    }
    classes.of.push_back(number);
    ++classes.sizes[number];
  }
  return classes;
}

struct Colouring {
  std::vector<Colour> members;
  std::vector<Colour> resources;
  std::vector<Colour> transfers;
};

/// Each transfer takes its colour from its neighbours, and passes it back to them. Sums make the order immaterial.
void refine(const TransferGraph& graph, const Colouring& before, Colouring& after) {
  after.members.clear();
  after.resources.clear();
  after.transfers.clear();
  for (const Colour colour : before.members) after.members.push_back(mix(colour, 0));
  for (const Colour colour : before.resources) after.resources.push_back(mix(colour, 0));

  for (const TransferGraph::Transfer& transfer : graph.transfers()) {
    Colour around = 0;
    for (const std::int32_t end : graph.ends_of(transfer)) around += mix(before.members[end], 1);
    for (const auto [resource, tag] : graph.uses_of(transfer)) around += mix(before.resources[resource], tag);
    const Colour colour = mix(mix(transfer.colour, before.members[graph.root_of(transfer)]), around);

    after.transfers.push_back(colour);
    after.members[graph.root_of(transfer)] += colour;
    for (const std::int32_t end : graph.ends_of(transfer)) after.members[end] += mix(colour, 1);
    for (const auto [resource, tag] : graph.uses_of(transfer)) after.resources[resource] += mix(colour, tag);
  }
}

}  // namespace

std::optional<Symmetry> find_symmetry(const TransferGraph& graph, int passes_allowed) {
  Colouring colouring{graph.member_colours(), graph.resource_colours()};
  Colouring next;
  std::size_t member_classes = 0;
  std::size_t resource_classes = 0;
  const std::int64_t budget = std::max<std::int64_t>(most_edge_visits, passes_allowed * graph.edge_count());
  for (std::int64_t visits = 0; visits < budget; visits += graph.edge_count()) {
    refine(graph, colouring, next);
    std::swap(colouring, next);
    Classes members = classes_of(colouring.members);
    if (2 * members.sizes.size() > colouring.members.size()) return std::nullopt;
    // Counting the resources can wait for a pass in which the members stay as they are.
    if (std::exchange(member_classes, members.sizes.size()) != members.sizes.size()) {
      resource_classes = 0;
      continue;
    }
    Classes resources = classes_of(colouring.resources);
    if (std::exchange(resource_classes, resources.sizes.size()) == resources.sizes.size()) {
      return Symmetry{std::move(members), std::move(resources), classes_of(colouring.transfers)};
    }
  }
  return std::nullopt;
}

}  // namespace collsim
