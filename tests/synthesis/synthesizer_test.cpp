#include "sim/synthesis/synthesizer.h"

#include <bit>
#include <limits>

#include <gmock/gmock.h>

#include "sim/schedule/verifier/verifier.h"
#include "sim/synthesis/arborescence.h"
#include "tests/support/graphs.h"
#include "tests/support/ranks.h"

namespace collsim {
namespace {

using enum Collective;
using synthesis::HopId;
using synthesis::Hops;

/// Tries every choice of parents. The root is member 0.
double least_cost_of_a_tree(const Hops& hops, const std::vector<double>& costs, std::vector<int> parents = {0}) {
  const int members = hops.members();
  if (std::ssize(parents) == members) {
    for (int member = 0; member < members; ++member) {
      int at = member;
      for (int step = 0; step < members; ++step) at = parents[at];
      if (at != 0) return std::numeric_limits<double>::infinity();
    }
    return 0;
  }
  double least = std::numeric_limits<double>::infinity();
  parents.push_back(0);
  for (const HopId hop : hops.into(static_cast<int>(parents.size()) - 1)) {
    parents.back() = hops[hop].from;
    least = std::min(least, costs[hop] + least_cost_of_a_tree(hops, costs, parents));
  }
  return least;
}

TEST(CheapestTree, CostsWhatTheBestOfAllTreesDoes) {
  Random random{1};
  for (int trial = 0; trial < 40; ++trial) {
    const int ranks = random.between(2, 6);
    const Topology topology = random_connected_graph(random, ranks);
    const Hops hops{Network{topology}, first_ranks(ranks), 0, ranks * ranks};
    std::vector<double> costs(hops.size());
    for (double& cost : costs) cost = random.between(0, 9);

    const synthesis::Tree tree = synthesis::cheapest_tree(hops, 0, costs);
    double cost = 0;
    for (int member = 1; member < ranks; ++member) cost += costs[tree.branch_to[member]];
    EXPECT_EQ(cost, least_cost_of_a_tree(hops, costs)) << "trial " << trial;
  }
}

void expect_right(const Synthesizer& synthesizer, const ScheduleDesign& design, Collective collective) {
  const std::optional<Flaw> flaw = verify(synthesizer.plan(design).per_byte, collective);
  EXPECT_FALSE(flaw) << name_of(collective_names, collective) << ", " << synthesizer.describe(design) << ": "
                     << flaw->cause;
}

TEST(Synthesizer, OffersOnlyRightSchedulesOnRandomGraphs) {
  Random random{2};
  for (int trial = 0; trial < 8; ++trial) {
    const std::vector<Rank> ranks = first_ranks(random.between(2, 9));
    const Topology topology = random_connected_graph(random, static_cast<int>(ranks.size()));
    const Network network{topology};
    for (const Collective collective : {all_reduce, all_gather, reduce_scatter, broadcast, reduce, all_to_all}) {
      const int root = has_root(collective) ? random.between(0, topology.rank_count - 1) : 0;
      const Synthesizer synthesizer{{.network = network, .group = ranks, .root = root}, collective, 1_B / 1000_GBps, 0};
      for (const Bytes size : {1_B, 2_MiB}) {
        for (const Candidate& candidate : synthesizer.candidates(size))
          expect_right(synthesizer, candidate.design, collective);
      }
    }
  }
}

// Each byte makes 14 crossings, which 54 directed links share.
TEST(Synthesizer, RoundsToAPowerOfTwoAndSaysWhatThatLoses) {
  Topology topology = full_mesh(8, 28_GBps, 1_us);
  cut_between(topology, 2, 5);
  const Network network{topology};
  const std::vector<Rank> ranks = first_ranks(8);
  const Duration bound = 14_B / (54 * 28_GBps);
  const Synthesizer synthesizer{{network, ranks}, all_reduce, bound, 0};

  const ScheduleDesign design = synthesizer.plain_design(1_GiB);
  expect_right(synthesizer, design, all_reduce);
  const Schedule schedule = synthesizer.plan(design).per_byte;
  ASSERT_EQ(schedule.parts.size(), 1);
  EXPECT_TRUE(std::has_single_bit(static_cast<std::uint64_t>(schedule.parts.front().program->slots)));
  const LinkLoad load = synthesizer.busiest_link(design);
  EXPECT_NEAR(load.unrounded / bound, 1, 1e-6);
  EXPECT_THAT(load.rounded / bound, testing::AllOf(testing::Gt(1), testing::Lt(1.03)));
}

TEST(Synthesizer, RefusesWhatIsPastItsLimits) {
  const auto refusal_of = [](int count, Collective collective) -> std::string {
    const Topology topology = star(count, 50_GBps, 1_us);
    const Network network{topology};
    try {
      const Synthesizer synthesizer{{network, first_ranks(count)}, collective, 1_B / 50_GBps, 0};
    } catch (const DoesNotApply& refusal) {
      return refusal.what();
    }
    return "";
  };
  EXPECT_THAT(refusal_of(1025, all_reduce), testing::HasSubstr("up to 1024 ranks"));
  EXPECT_THAT(refusal_of(257, all_reduce), testing::HasSubstr("up to 65536 ordered pairs"));
  EXPECT_THAT(refusal_of(4, barrier), testing::HasSubstr("it is for all-reduce"));
}

}  // namespace
}  // namespace collsim
