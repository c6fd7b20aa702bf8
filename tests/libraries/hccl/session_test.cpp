#include "sim/libraries/hccl/session.h"

#include <set>

#include "sim/algorithms/registry.h"
#include "sim/topology/load.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"
#include "tests/support/schedules.h"

namespace collsim::hccl {
namespace {

using enum Collective;
using testing::ElementsAre;
using testing::HasSubstr;

/// The first ranks of an Ascend cluster.
struct Site {
  Site(int ranks, int node_size, std::vector<std::string> environment = {})
      : topology{load_topology("ascend-910b",
                               std::vector<Setting>{{"nodes", std::to_string((ranks + node_size - 1) / node_size)},
                                                    {"gpus_per_node", std::to_string(node_size)}})},
        group{first_ranks(ranks)},
        options{.environment = std::move(environment)} {}

  Job job(Collective collective) const {
    return {network, group, 1, has_root(collective) ? static_cast<int>(group.size()) * 2 / 3 : 0};
  }
  std::unique_ptr<const Session> session(Collective collective) const {
    return open_session({job(collective), collective, {}, options});
  }
  std::string choice(Collective collective, Bytes size) const {
    return session(collective)->recipes(size).front().algorithm;
  }

  void expect_verified(Collective collective, const Recipe& recipe) const {
    SCOPED_TRACE(testing::Message{} << name_of(collective_names, collective) << " by " << recipe.algorithm << " on "
                                    << group.size() << " of " << topology.rank_count << " ranks");
    expect_right_for(job(collective), collective, recipe.plan().per_byte);
  }

  Topology topology;
  Network network{topology};
  std::vector<Rank> group;
  LibraryOptions options;
};

TEST(HcclSchedules, AreVerifiedForOneTo33Ranks) {
  std::set<std::string> seen;
  const auto verify_all = [&](const Site& site) {
    for (const auto& [name, collective] : collective_names) {
      const auto session = site.session(collective);
      for (const Recipe& recipe : session->recipes(1_MiB)) {
        site.expect_verified(collective, recipe);
        seen.insert(recipe.algorithm);
      }
    }
  };
  for (int ranks = 1; ranks <= 33; ++ranks) {
    verify_all({ranks, 8});  // Most counts leave the last node part empty.
    for (const int node_size : {2, 3, 5}) {
      if (ranks % node_size == 0) verify_all({ranks, node_size});
    }
  }
  verify_all({8, 8, {"HCCL_DETERMINISTIC=true"}});
  EXPECT_THAT(seen, ElementsAre("direct", "mesh", "nb", "nhr", "pairwise", "pipeline", "recursive-doubling", "rhd",
                                "ring", "star"));
}

TEST(HcclSchedules, StayRightWhenOursAreStaged) {
  for (const int ranks : {1, 5, 8, 16}) {
    const Site site{ranks, 8};
    for (const collsim::Algorithm& algorithm : algorithms()) {
      if (algorithm.name.starts_with("nvls") || algorithm.name == "collnet") continue;
      const Plan plan = algorithm.plan(site.job(algorithm.collective));
      const auto session = site.session(algorithm.collective);
      site.expect_verified(algorithm.collective, session->adopt(algorithm.name, plan, 1_MiB));
    }
  }
}

TEST(HcclChoice, IsTheStarUpTo256KiBInsideANode) {
  const Site node{8, 8};
  EXPECT_EQ(node.choice(all_reduce, 256_KiB), "star");
  EXPECT_EQ(node.choice(all_reduce, 256_KiB + 4_B), "mesh");
  EXPECT_EQ(node.choice(all_gather, 1_KiB), "mesh");
  EXPECT_EQ((Site{8, 8, {"HCCL_DETERMINISTIC=true"}}.choice(all_reduce, 1_KiB)), "recursive-doubling");
}

TEST(HcclChoice, IsThePipelineForLargeBlocksAndElseGoesByTheNodes) {
  const Site four{32, 8};
  EXPECT_EQ(four.choice(all_reduce, 32_MiB), "pipeline");
  EXPECT_EQ(four.choice(all_reduce, 31_MiB), "nhr");
  EXPECT_EQ(four.choice(reduce_scatter, 1_MiB), "pipeline");
  EXPECT_EQ(four.choice(all_gather, 1000_KiB), "nhr");
  EXPECT_EQ(four.choice(all_to_all, 1_GiB), "pairwise");
  EXPECT_EQ((Site{24, 8}.choice(all_reduce, 1_MiB)), "ring");

  const Site deterministic{32, 8, {"HCCL_DETERMINISTIC=true"}};
  EXPECT_EQ(deterministic.choice(all_reduce, 1_GiB), "nhr");
  EXPECT_EQ(deterministic.choice(all_gather, 1_GiB), "pipeline");
}

TEST(HcclChoice, FollowsHcclAlgoWhereItCan) {
  const Site site{32, 8, {"HCCL_ALGO=level0:NA;level1:H-D_R"}};
  EXPECT_EQ(site.choice(all_reduce, 1_GiB), "rhd");
  EXPECT_THAT(site.session(all_reduce)->warnings(), testing::IsEmpty());
  EXPECT_EQ(site.choice(all_to_all, 1_GiB), "pairwise");
  EXPECT_THAT(site.session(all_to_all)->warnings(), ElementsAre(HasSubstr("no rhd for this all-to-all")));
}

}  // namespace
}  // namespace collsim::hccl
