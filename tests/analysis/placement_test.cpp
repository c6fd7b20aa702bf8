#include "sim/analysis/placement.h"

#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using Groups = std::vector<std::vector<Rank>>;

Topology two_leaves() { return two_level_fat_tree(2, 3, 1, 50_GBps, 1_us); }

Groups split_by(const char* text) { return place(two_leaves(), {.split = parse_split(text, {})}).groups; }

TEST(Placement, OnlyAnOrderOfTheUsersIsKept) {
  const Participants all = place(two_leaves(), {});
  EXPECT_EQ(all.groups, (Groups{{0, 1, 2, 3, 4, 5}}));
  EXPECT_FALSE(all.keeps_order);
  EXPECT_FALSE(place(two_leaves(), {.ranks = {1, 4}}).keeps_order);
  EXPECT_TRUE(place(two_leaves(), {.ranks = {4, 1}}).keeps_order);
  EXPECT_TRUE(place(two_leaves(), {.order = std::vector{1, 4}}).keeps_order);
}

TEST(Placement, SpreadDealsRoundTheNodesOrElseTheLeaves) {
  Topology topology = two_leaves();
  EXPECT_EQ(place(topology, {.order = Placement::spread}).groups, (Groups{{0, 3, 1, 4, 2, 5}}));
  EXPECT_EQ(place(topology, {.ranks = {0, 1, 2, 5}, .order = Placement::spread}).groups, (Groups{{0, 5, 1, 2}}));
  for (Rank rank = 0; rank < 6; ++rank) topology.devices[rank].node = rank / 2;
  EXPECT_EQ(place(topology, {.order = Placement::spread}).groups, (Groups{{0, 2, 4, 1, 3, 5}}));
}

TEST(Placement, RandomIsAShuffleThatTheSeedDecides) {
  const auto order = [](Seed seed) {
    return place(two_leaves(), {.order = Placement::random, .seed = seed}).groups[0];
  };
  EXPECT_THAT(order(1), testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

TEST(Placement, AListedOrderServesAnyRanksThatItHas) {
  const std::vector order{5, 3, 1, 0};
  EXPECT_EQ(place(two_leaves(), {.ranks = {0, 3}, .order = order}).groups, (Groups{{3, 0}}));
  EXPECT_THAT(([&] { place(two_leaves(), {.ranks = {0, 2}, .order = order}); }), is_refused_with("rank 2"));
  EXPECT_THAT(([&] { place(two_leaves(), {.ranks = {3, 0}, .order = order}); }), is_refused_with("keep one"));
}

TEST(Placement, SplitsAsNcclTestsDoes) {
  for (const char* text : {"MOD:2", "mod 2", "%2", "AND 0x1", "and:0b1"}) {
    EXPECT_EQ(split_by(text), (Groups{{0, 2, 4}, {1, 3, 5}})) << text;
  }
  for (const char* text : {"DIV:4", "OR 0x3"}) EXPECT_EQ(split_by(text), (Groups{{0, 1, 2, 3}, {4, 5}})) << text;
  EXPECT_THAT([] { split_by("XOR:1"); }, is_refused_with("'XOR'", "MOD, DIV, AND, OR"));
  EXPECT_THAT([] { split_by("DIV:0"); }, is_refused_with("zero"));
  for (const char* text : {"", "8", "MOD", "MOD:-1", "MOD:0x", "MOD:99999999999"}) {
    EXPECT_THAT([&] { split_by(text); }, is_refused_with("like MOD:8")) << text;
  }
}

TEST(Placement, ACutRankLeavesTheOthersInTheirGroups) {
  Topology topology = two_leaves();
  topology.devices[2].cut = true;
  EXPECT_EQ(place(topology, {.split = parse_split("MOD:2", {})}).groups, (Groups{{0, 4}, {1, 3, 5}}));
  EXPECT_THAT([&] { place(topology, {.ranks = {2}}); }, is_refused_with("is cut"));
}

}  // namespace
}  // namespace collsim
