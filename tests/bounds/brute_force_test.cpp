// Checks the searches against trying every set, on small random graphs.
#include <algorithm>
#include <bit>
#include <functional>

#include <gmock/gmock.h>

#include "tests/bounds/whole_group.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr Bytes size = 1024_GiB;  // Latency is then of no account.
constexpr int cases = 200;

/// A bit for each device.
using Set = unsigned;
bool holds(Set set, DeviceId device) { return (set >> device & 1U) != 0; }

/// The ranks in a random order, on degraded links.
struct Case {
  explicit Case(Seed seed) {
    Random random{seed};
    topology = random_connected_graph(random, random.between(2, 6));
    for (Link& link : topology.links) link.health = random.between(0, 2) == 0 ? 1 - 0.95 * random.fraction() : 1;
    topology.cost.alpha = 1_us * random.between(0, 4);
    group = all_ranks(topology);
    random.shuffle(group);
    root = group[random.between(0, static_cast<int>(group.size()) - 1)];
    for (const Rank rank : group) members |= 1U << rank;

    capacities.resize(std::size_t{1} << topology.devices.size());
    for (Set set = 0; set < capacities.size(); ++set) {
      for (const Link& link : topology.links) {
        if (holds(set, link.a) != holds(set, link.b)) capacities[set] += link.capacity();
      }
    }
  }

  Bound bound(Collective collective, Bytes bytes = size) const {
    return bound_of(topology, {collective, group, root}, bytes);
  }

  /// `leaving(set, held)` is the share of the buffer that must leave a set which holds some members, but not all.
  Duration worst_cut(const std::function<double(Set, double)>& leaving) const {
    Duration worst;
    for (Set set = 0; set < capacities.size(); ++set) {
      if ((set & members) == 0 || (set & members) == members) continue;
      worst = std::max(worst, size * leaving(set, std::popcount(set & members)) / capacities[set]);
    }
    return worst;
  }

  Topology topology;
  std::vector<Rank> group;
  Rank root = 0;
  Set members = 0;
  std::vector<Bandwidth> capacities;  ///< Out of each set.
};

void for_each_case(const std::function<void(const Case&)>& check) {
  for (Seed seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    check(Case{seed});
  }
}

TEST(BruteForce, AgreesOnTheWorstCut) {
  for_each_case([](const Case& c) {
    const auto n = static_cast<double>(c.group.size());
    const Duration shards = c.worst_cut([&](Set /*set*/, double held) { return held / n; });
    EXPECT_THAT(c.bound(Collective::all_gather).time, IsCloseTo(shards));
    EXPECT_THAT(c.bound(Collective::reduce_scatter).time, IsCloseTo(shards));

    const Duration whole = c.worst_cut([&](Set set, double /*held*/) { return holds(set, c.root) ? 1 : 0; });
    EXPECT_THAT(c.bound(Collective::broadcast).time, IsCloseTo(whole));
    EXPECT_THAT(c.bound(Collective::reduce).time, IsCloseTo(whole));

    const Duration to_root = c.worst_cut([&](Set set, double held) { return holds(set, c.root) ? 0 : held / n; });
    EXPECT_THAT(c.bound(Collective::gather).time, IsCloseTo(to_root));
    EXPECT_THAT(c.bound(Collective::scatter).time, IsCloseTo(to_root));
  });
}

TEST(BruteForce, AgreesOnTheSparsestCutUnlessVolumeIsWorse) {
  for_each_case([](const Case& c) {
    const auto expect_agreement = [&](Collective collective, Duration cut) {
      const Bound bound = c.bound(collective);
      if (bound.kind == BoundKind::cut)
        EXPECT_THAT(bound.time, IsCloseTo(cut));
      else
        EXPECT_GT(bound.time, cut);
    };
    const int n = static_cast<int>(c.group.size());
    const auto parted_pairs = [&](Set /*set*/, double held) { return held * (n - held) / n; };
    const auto parted_neighbours = [&](Set set, double /*held*/) {
      int count = 0;
      for (int i = 0; i < n; ++i) count += holds(set, c.group[i]) && !holds(set, c.group[(i + 1) % n]) ? 1 : 0;
      return count;
    };
    expect_agreement(Collective::all_to_all, c.worst_cut(parted_pairs));
    expect_agreement(Collective::send_recv, c.worst_cut(parted_neighbours));
  });
}

TEST(BruteForce, AgreesOnTheWorstPartition) {
  for_each_case([](const Case& c) {
    std::vector<Bandwidth> smallest_cut(c.members + 1, Bandwidth::infinite());
    for (Set set = 0; set < c.capacities.size(); ++set)
      smallest_cut[set & c.members] = std::min(smallest_cut[set & c.members], c.capacities[set]);

    Duration worst;
    const std::function<void(Set, int, Bandwidth)> split = [&](Set rest, int parts, Bandwidth capacity) {
      if (rest == 0 && parts > 1) worst = std::max(worst, 2 * (parts - 1) * size / capacity);
      for (Set part = rest; part != 0; part = (part - 1) & rest) {
        if (holds(part, std::countr_zero(rest))) split(rest & ~part, parts + 1, capacity + smallest_cut[part]);
      }
    };
    split(c.members, 0, {});
    EXPECT_THAT(c.bound(Collective::all_reduce).time, IsCloseTo(worst));
  });
}

/// By Floyd and Warshall's algorithm, between all devices.
std::vector<std::vector<Duration>> all_delays(const Topology& topology) {
  const int devices = static_cast<int>(topology.devices.size());
  std::vector delays(devices, std::vector(devices, Duration::infinite()));
  for (const Link& link : topology.links) {
    for (const auto& [from, to] : {std::pair{link.a, link.b}, {link.b, link.a}}) {
      const Duration alpha = from < topology.rank_count ? topology.cost.alpha : Duration{};
      delays[from][to] = std::min(delays[from][to], alpha + link.latency);
    }
  }
  for (int via = 0; via < devices; ++via) {
    for (std::vector<Duration>& row : delays) {
      for (int to = 0; to < devices; ++to) row[to] = std::min(row[to], row[via] + delays[via][to]);
    }
  }
  return delays;
}

TEST(BruteForce, AgreesOnTheLongestShortestPath) {
  for_each_case([](const Case& c) {
    const std::vector<std::vector<Duration>> delays = all_delays(c.topology);
    const auto farthest_from = [&](Rank from) {
      Duration farthest;
      for (const Rank to : c.group) farthest = std::max(farthest, to == from ? Duration{} : delays[from][to]);
      return farthest;
    };
    Duration diameter;
    for (const Rank from : c.group) diameter = std::max(diameter, farthest_from(from));
    EXPECT_THAT(c.bound(Collective::barrier).time, IsCloseTo(diameter));
    EXPECT_THAT(c.bound(Collective::broadcast, 1_B).time, IsCloseTo(farthest_from(c.root)));
  });
}

}  // namespace
}  // namespace collsim
