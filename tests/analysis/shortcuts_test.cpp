// A shortcut must never change an answer by more than 0.5%.
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>

#include "sim/algorithms/registry.h"
#include "sim/engine/engine.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

Topology random_topology(Random& random) {
  const auto number = [&](int low, int high) { return std::to_string(random.between(low, high)); };
  using Settings = std::vector<Setting>;
  switch (random.between(0, 6)) {
    case 0: return random_connected_graph(random, random.between(2, 60));
    case 1: return load_topology("torus", Settings{{"dimensions", number(2, 8) + "x" + number(2, 8)}});
    case 2: return load_topology("ascend-910b", Settings{{"nodes", number(1, 9)}, {"radix", "8"}});
    case 3: return load_topology("dgx-h100", Settings{{"nodes", number(1, 9)}, {"radix", "8"}, {"sharp", "on"}});
    case 4: return star(random.between(2, 150), 50_GBps, 1_us);
    default:
      return two_level_fat_tree(random.between(2, 12), 1 << random.between(1, 4), 1 << random.between(0, 3), 50_GBps,
                                1_us);
  }
}

void vary(Topology& topology, Random& random) {
  if (random.between(0, 1) == 0) topology.routing = static_cast<Routing>(random.between(0, 3));
  topology.cost.alpha = 1_us * random.between(0, 2);
  topology.cost.reduce_rate = random.between(0, 1) == 0 ? Bandwidth::infinite() : 20_GBps * random.between(1, 60);
  for (int faults = random.between(-2, 3); faults > 0; --faults) {
    topology.links[random.between(0, static_cast<int>(topology.links.size()) - 1)].health =
        0.1 + 0.9 * random.fraction();
  }
}

SizeMatrix random_matrix(int ranks, Random& random) {
  SizeMatrix matrix{ranks, std::vector<Bytes>(static_cast<std::size_t>(ranks) * ranks)};
  for (Bytes& size : matrix.sizes) size = 1_B * random.between(1, 1000);
  return matrix;
}

/// Runs one random case both ways, and gives the shortcuts that it took.
std::vector<std::string> check_case(Seed seed) {
  Random random{seed};
  Topology topology = random_topology(random);
  vary(topology, random);
  const Network network{topology};
  std::vector<Rank> group(topology.rank_count);
  std::iota(group.begin(), group.end(), 0);
  const bool is_shuffled = random.between(0, 4) == 0;
  if (is_shuffled) random.shuffle(group);
  const Algorithm& algorithm = algorithms()[random.between(0, static_cast<int>(algorithms().size()) - 1)];

  const bool is_uneven = algorithm.collective == Collective::all_to_all && group.size() <= 48;
  const SizeMatrix matrix = random_matrix(is_uneven ? topology.rank_count : 0, random);

  Plan plan;
  try {
    plan = algorithm.plan({network, group, random.between(1, 2), 0, is_shuffled, is_uneven ? &matrix : nullptr});
  } catch (const DoesNotApply&) {
    return {};
  }
  const Scale scale{std::pow(2.0, random.between(6, 32)), plan.stages > 1 ? random.between(1, 400) : 1};
  const Outcome quick = *Engine{network, plan.per_byte, {.seed = seed, .least_transfers_cut_short = 0}}.run(scale);
  if (quick.shortcuts.empty()) return {};
  const Outcome exact = *Engine{network, plan.per_byte, {.seed = seed, .exact = true}}.run(scale);

  SCOPED_TRACE(testing::Message{} << "seed " << seed << ": " << name_of(collective_names, algorithm.collective)
                                  << " by " << algorithm.name << " on " << topology.name << " with "
                                  << testing::PrintToString(quick.shortcuts));
  EXPECT_THAT(exact.shortcuts, testing::IsEmpty());
  EXPECT_THAT(quick.time, IsCloseTo(exact.time, 0.005));
  EXPECT_EQ(quick.transfers, exact.transfers);
  return quick.shortcuts;
}

// Set COLLSIM_TRIALS for a longer search.
TEST(Shortcuts, AgreeWithEveryEventOnRandomCases) {
  const char* asked = std::getenv("COLLSIM_TRIALS");
  std::map<std::string, int> uses;
  for (Seed seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 500); ++seed) {
    for (const std::string& shortcut : check_case(seed)) ++uses[shortcut];
  }
  for (const char* shortcut : {"fold", "lockstep", "extrapolation", "batching"})
    EXPECT_GE(uses[shortcut], 5) << shortcut;
}

// Merging is for runs too large to simulate, so here the engine is told that these are.
TEST(Shortcuts, MergedTreesAgreeWithEveryEvent) {
  const char* asked = std::getenv("COLLSIM_TRIALS");
  int merged = 0;
  for (Seed seed = 0; seed < (asked != nullptr ? std::stoul(asked) / 40 : 12); ++seed) {
    Random random{seed};
    Topology topology =
        two_level_fat_tree(random.between(4, 12), 1 << random.between(4, 5), 1 << random.between(2, 4), 50_GBps, 1_us);
    vary(topology, random);
    const Network network{topology};
    std::vector<Rank> group(topology.rank_count);
    std::iota(group.begin(), group.end(), 0);
    const Plan plan = algorithm_named(Collective::all_reduce, "double-binary-tree", {}).plan({network, group});
    const Scale scale{std::pow(2.0, random.between(30, 34)), random.between(48, 200)};

    const Outcome quick = *Engine{network, plan.per_byte, {.seed = seed, .most_transfers_insisted_on = 0}}.run(scale);
    if (quick.shortcuts != std::vector<std::string>{"merge"}) continue;
    ++merged;
    const Outcome exact = *Engine{network, plan.per_byte, {.seed = seed, .exact = true}}.run(scale);
    EXPECT_THAT(quick.time, IsCloseTo(exact.time, 0.005)) << "seed " << seed;
    EXPECT_EQ(quick.transfers, exact.transfers);
  }
  EXPECT_GE(merged, 3);
}

}  // namespace
}  // namespace collsim
