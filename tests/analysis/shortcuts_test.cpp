// A shortcut must never change an answer by more than 0.5%.
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>

#include "sim/algorithms/registry.h"
#include "sim/analysis/study.h"
#include "sim/cost/network_pricer.h"
#include "sim/engine/engine.h"
#include "sim/engine/shortcuts/interpolation.h"
#include "sim/libraries/open_session.h"
#include "sim/topology/faults.h"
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
      // Drawn one by one, as compilers work out a call's arguments in different orders.
      const int spines = 1 << random.between(0, 3);
      const int ranks_per_leaf = 1 << random.between(1, 4);
      return two_level_fat_tree(random.between(2, 12), ranks_per_leaf, spines, 50_GBps, 1_us);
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
  for (int stragglers = random.between(-6, 2); stragglers > 0; --stragglers) {
    const Rank rank = random.between(0, topology.rank_count - 1);
    const bool is_late = random.between(0, 1) == 0;
    topology.stragglers[rank] = is_late ? Straggler{.joins = 1_us * std::pow(10.0, 5 * random.fraction())}
                                        : Straggler{.speed = 0.1 + 0.9 * random.fraction()};
  }
}

SizeMatrix random_matrix(int ranks, Random& random) {
  SizeMatrix matrix{ranks, std::vector<Bytes>(static_cast<std::size_t>(ranks) * ranks)};
  for (Bytes& size : matrix.sizes) size = 1_B * random.between(1, 1000);
  return matrix;
}

/// COLLSIM_TRIALS asks for a longer search, and COLLSIM_FIRST_SEED for another. Slow kinds of case get one in so many.
std::vector<Seed> seeds(int one_in) {
  const auto setting = [](const char* name, Seed otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoul(text) : otherwise;
  };
  std::vector<Seed> all(setting("COLLSIM_TRIALS", 500) / one_in);
  std::iota(all.begin(), all.end(), setting("COLLSIM_FIRST_SEED", 0));
  return all;
}

/// Gives the shortcuts that were taken.
std::vector<std::string> check_both_ways(const Network& network, const Schedule& schedule, Scale scale,
                                         const EngineSettings& settings) {
  const Outcome quick = *Engine{network, schedule, settings}.run(scale);
  if (quick.shortcuts.empty()) return {};
  const Outcome exact = *Engine{network, schedule, {.seed = settings.seed, .exact = true}}.run(scale);

  SCOPED_TRACE(testing::Message{} << "seed " << settings.seed << " on " << network.topology().name << " with "
                                  << testing::PrintToString(quick.shortcuts));
  EXPECT_THAT(exact.shortcuts, testing::IsEmpty());
  EXPECT_THAT(quick.time, IsCloseTo(exact.time, 0.005));
  EXPECT_EQ(quick.transfers, exact.transfers);
  return quick.shortcuts;
}

/// One of our algorithms, on any kind of graph.
struct Case {
  Seed seed = 0;
  Random random{seed};  ///< It goes on to draw the sizes.
  Topology topology;
  std::vector<Rank> group;
  bool is_shuffled = false;
  Algorithm algorithm;
};

Case draw_case(Seed seed) {
  Case drawn{seed};
  Random& random = drawn.random;
  drawn.topology = random_topology(random);
  vary(drawn.topology, random);
  drawn.group = working_ranks(drawn.topology);
  drawn.is_shuffled = random.between(0, 4) == 0;
  if (drawn.is_shuffled) random.shuffle(drawn.group);
  drawn.algorithm = algorithms()[random.between(0, static_cast<int>(algorithms().size()) - 1)];
  return drawn;
}

/// A case that a search once found. Its algorithm is named, as the seed would pick another if one were added.
Case found_case(Seed seed, Collective collective, std::string_view algorithm) {
  Case found = draw_case(seed);
  found.algorithm = algorithm_named(collective, algorithm, {});
  return found;
}

/// Throws DoesNotApply.
std::vector<std::string> check_case(Case one) {
  Random& random = one.random;
  const Network network{one.topology};
  const bool is_uneven = one.algorithm.collective == Collective::all_to_all && one.group.size() <= 48;
  const SizeMatrix matrix = random_matrix(is_uneven ? one.topology.rank_count : 0, random);
  const Plan plan =
      one.algorithm.plan({network, one.group, random.between(1, 2), 0, one.is_shuffled, is_uneven ? &matrix : nullptr});
  const Scale scale{std::pow(2.0, random.between(6, 32)), plan.stages > 1 ? random.between(1, 400) : 1};
  SCOPED_TRACE(one.algorithm.name);
  return check_both_ways(network, plan.per_byte, scale, {.seed = one.seed, .least_transfers_cut_short = 0});
}

/// One of NCCL's recipes, on a few nodes.
std::vector<std::string> check_nccl_case(Seed seed) {
  Random random{seed};
  const std::vector<Setting> settings{{"nodes", std::to_string(random.between(2, 7))},
                                      {"radix", "8"},
                                      {"oversubscription", random.between(0, 3) > 0 ? "1" : "3"}};
  Topology topology = load_topology(random.between(0, 1) == 0 ? "dgx-h100" : "dgx-a100", settings);
  vary(topology, random);
  const Network network{topology};
  const std::vector<Rank> group = working_ranks(topology);
  constexpr std::array collectives{Collective::all_reduce, Collective::all_reduce, Collective::all_to_all,
                                   Collective::all_gather, Collective::broadcast};
  const LibraryOptions options;
  const auto session =
      open_session(LibraryName::nccl, {{network, group}, collectives[random.between(0, 4)], {}, options});
  const Bytes size{std::pow(2.0, random.between(10, 28))};
  const std::vector<Recipe> recipes = session->recipes(size);
  const Recipe& recipe = recipes[random.between(0, static_cast<int>(recipes.size()) - 1)];
  SCOPED_TRACE(recipe.algorithm);
  return check_both_ways(network, recipe.plan().per_byte, {size.value(), recipe.chunks.value_or(1)},
                         {.seed = seed, .least_transfers_cut_short = 0});
}

TEST(Shortcuts, AgreeWithEveryEventOnRandomCases) {
  std::map<std::string, int> uses;
  for (const Seed seed : seeds(1)) {
    try {
      for (const std::string& shortcut : check_case(draw_case(seed))) ++uses[shortcut];
    } catch (const DoesNotApply&) {
      // Not to the graph that was drawn.
    }
  }
  for (const char* shortcut : {"fold", "lockstep", "extrapolation", "batching"})
    EXPECT_GE(uses[shortcut], 5) << shortcut;
}

/// Gives the number of sizes that were interpolated. Throws DoesNotApply.
int check_sweep(Case one) {
  Random& random = one.random;
  const Network network{one.topology};
  const bool is_uneven =
      one.algorithm.collective == Collective::all_to_all && one.group.size() <= 32 && random.between(0, 1) == 0;
  const SizeMatrix matrix = random_matrix(is_uneven ? one.topology.rank_count : 0, random);
  const Schedule schedule =
      one.algorithm.plan({network, one.group, 1, 0, one.is_shuffled, is_uneven ? &matrix : nullptr}).per_byte;
  if (!can_be_interpolated(schedule)) return 0;
  std::vector<double> factors{std::pow(2.0, random.between(3, 24))};
  const double step = std::pow(2.0, random.between(1, 4) / 2.0);
  for (int more = random.between(3, 20); more > 0; --more) factors.push_back(factors.back() * step);

  const auto quick =
      Engine{network, schedule, {.seed = one.seed, .least_transfers_cut_short = 0}}.run_sweep(factors, 1);
  const Engine exact{network, schedule, {.seed = one.seed, .exact = true}};
  SCOPED_TRACE(testing::Message{} << "seed " << one.seed << " with " << one.algorithm.name);
  int interpolated = 0;
  for (std::size_t index = 0; index < factors.size(); ++index) {
    if (std::ranges::count(quick[index]->shortcuts, "interpolation") == 0) continue;
    ++interpolated;
    const Outcome expected = *exact.run({factors[index]});
    EXPECT_THAT(quick[index]->time, IsCloseTo(expected.time, 0.005));
    EXPECT_EQ(quick[index]->transfers, expected.transfers);
  }
  return interpolated;
}

TEST(Shortcuts, AgreeWithEveryEventAtEachSizeOfASweep) {
  int interpolated = 0;
  for (const Seed seed : seeds(1)) {
    try {
      interpolated += check_sweep(draw_case(seed));
    } catch (const DoesNotApply&) {
      // Not to the graph that was drawn.
    }
  }
  EXPECT_GE(interpolated, 100);
}

TEST(Shortcuts, AgreeWithEveryEventAtNcclsCosts) {
  int merged = 0;
  for (const Seed seed : seeds(10)) merged += static_cast<int>(std::ranges::count(check_nccl_case(seed), "merge"));
  EXPECT_GE(merged, 1);
}

// With no observer, even an exact run finds a library's routes just once, and drops what can't be a bottleneck.
TEST(Shortcuts, PricingOnceChangesNoTime) {
  Topology topology = load_topology("dgx-h100", std::vector<Setting>{{"nodes", "3"}});
  degrade(topology, "node1/nic2=0.5", {});
  const Network network{topology};
  const std::vector<Rank> group = working_ranks(topology);
  const LibraryOptions options;
  const auto session = open_session(LibraryName::nccl, {{network, group}, Collective::all_reduce, {}, options});
  for (const Recipe& recipe : session->recipes(16_MiB)) {
    const Schedule schedule = recipe.plan().per_byte;
    const Schedule scaled = schedule.scaled((16_MiB).value(), 8);
    NetworkPricer pricer{network, schedule, 0};
    const Outcome plain = simulate_every_event(scaled, pricer);
    const Outcome once = *Engine{network, schedule, {.exact = true}}.run({(16_MiB).value(), 8});
    EXPECT_THAT(once.time, IsCloseTo(schedule.call.time_of_one(plain.time), 1e-4)) << recipe.algorithm;
    EXPECT_EQ(once.transfers, plain.transfers);
  }
}

// Two rules are for runs too large to simulate, so here the engine is told that these are.
TEST(Shortcuts, AgreeWithEveryEventOnContendedRings) {
  int extrapolated = 0;
  for (const Seed seed : seeds(100)) {
    Random random{seed};
    // Drawn one by one, as compilers work out a call's arguments in different orders.
    const int spines = 1 << random.between(2, 4);
    const int ranks_per_leaf = 1 << random.between(4, 5);
    Topology topology = two_level_fat_tree(random.between(4, 12), ranks_per_leaf, spines, 50_GBps, 1_us);
    vary(topology, random);
    const Network network{topology};
    std::vector<Rank> group = working_ranks(topology);
    random.shuffle(group);
    const Plan plan = algorithm_named(Collective::all_reduce, "ring", {}).plan({network, group, 1, 0, true});
    const Scale scale{std::pow(2.0, random.between(20, 34))};
    const auto taken = check_both_ways(network, plan.per_byte, scale, {.seed = seed, .most_transfers_insisted_on = 0});
    extrapolated += static_cast<int>(std::ranges::count(taken, "extrapolation"));
  }
  EXPECT_GE(extrapolated, 1);
}

TEST(Shortcuts, AgreeWithEveryEventOnNcclsLongRings) {
  int extrapolated = 0;
  for (const Seed seed : seeds(100)) {
    Random random{seed};
    const std::vector<Setting> settings{{"nodes", std::to_string(random.between(20, 40))},
                                        {"radix", "16"},
                                        {"oversubscription", random.between(0, 3) > 0 ? "1" : "3"}};
    constexpr std::array machines{"dgx-h100", "dgx-a100", "dgx1-v100"};
    Topology topology = load_topology(machines[random.between(0, 2)], settings);
    vary(topology, random);
    if (random.between(0, 1) == 0) degrade(topology, "node3/nic0=" + std::to_string(0.1 + 0.8 * random.fraction()), {});
    const Network network{topology};
    const std::vector<Rank> group = working_ranks(topology);
    constexpr std::array collectives{Collective::all_reduce, Collective::all_gather, Collective::reduce_scatter};
    const LibraryOptions options{.environment = {"NCCL_ALGO=Ring"}};
    const auto session =
        open_session(LibraryName::nccl, {{network, group}, collectives[random.between(0, 2)], {}, options});
    const Bytes size{std::pow(2.0, random.between(16, 33))};
    const Recipe recipe = session->recipes(size).front();
    const auto taken = check_both_ways(network, recipe.plan().per_byte, {size.value(), recipe.chunks.value_or(1)},
                                       {.seed = seed, .most_transfers_insisted_on = 0});
    extrapolated += static_cast<int>(std::ranges::count(taken, "extrapolation"));
  }
  EXPECT_GE(extrapolated, 1);
}

TEST(Shortcuts, AgreeWithEveryEventOnTreesWithNoWindow) {
  int merged = 0;
  for (const Seed seed : seeds(500)) {
    Random random{seed};
    const int ranks_per_leaf = 1 << random.between(3, 6);
    Topology topology = two_level_fat_tree(random.between(1024, 2048) / ranks_per_leaf, ranks_per_leaf,
                                           1 << random.between(1, 4), 50_GBps, 1_us);
    vary(topology, random);
    const Network network{topology};
    const Collective collective = random.between(0, 1) == 0 ? Collective::all_reduce : Collective::broadcast;
    const Plan plan = algorithm_named(collective, "double-binary-tree", {}).plan({network, working_ranks(topology)});
    const Scale scale{std::pow(2.0, random.between(30, 36)), random.between(120, 300)};
    const auto taken = check_both_ways(network, plan.per_byte, scale, {.seed = seed, .most_transfers_insisted_on = 0});
    merged += static_cast<int>(std::ranges::count(taken, "merge"));
  }
  EXPECT_GE(merged, 1);
}

// This all-gather is 0.53% off in batches.
TEST(Shortcuts, LeaveASmallRunWithRelaysUnbatched) {
  const Case found = found_case(306'664, Collective::all_gather, "direct");
  ASSERT_EQ(found.topology.name, "random");
  ASSERT_EQ(found.topology.rank_count, 34);
  EXPECT_THAT(check_case(found), testing::Not(testing::Contains("batching")));
}

// The last digits of the size move the time of this broadcast's ring by 2%.
TEST(Shortcuts, LeaveAChaoticRepeatUnfolded) {
  const Case found = found_case(805'860, Collective::broadcast, "scatter-all-gather");
  ASSERT_EQ(found.topology.name, "fat-tree");
  ASSERT_EQ(found.topology.rank_count, 192);
  ASSERT_TRUE(found.is_shuffled);
  EXPECT_THAT(check_case(found), testing::Not(testing::Contains("fold")));
}

// Trials of this reduce's ring put its late rank three rounds out, which is 1.3%.
TEST(Shortcuts, LeaveAShortRingWithALateRankWhole) {
  const Case found = found_case(910'999, Collective::reduce, "reduce-scatter-gather");
  ASSERT_EQ(found.topology.name, "star");
  ASSERT_EQ(found.topology.rank_count, 139);
  ASSERT_TRUE(has_late_ranks(found.topology));
  EXPECT_THAT(check_case(found), testing::Not(testing::Contains("extrapolation")));
}

TEST(Shortcuts, AgreeWithEveryEventOnWideTrees) {
  int merged = 0;
  for (const Seed seed : seeds(500)) {
    Random random{seed};
    const std::vector<Setting> settings{{"nodes", std::to_string(random.between(65, 80))}};
    const Topology topology = load_topology("dgx-h100", settings);
    const Network network{topology};
    const std::vector<Rank> group = working_ranks(topology);
    const LibraryOptions options{.environment = {"NCCL_ALGO=NVLSTree"}};
    const auto session = open_session(LibraryName::nccl, {{network, group}, Collective::all_reduce, {}, options});
    const Bytes size = 1_MiB * random.between(800, 1600);
    const Recipe recipe = session->recipes(size).front();
    const auto taken = check_both_ways(network, recipe.plan().per_byte, {size.value(), *recipe.chunks},
                                       {.seed = seed, .most_transfers_insisted_on = 0});
    merged += static_cast<int>(std::ranges::count(taken, "merge"));
  }
  EXPECT_GE(merged, 1);
}

}  // namespace
}  // namespace collsim
