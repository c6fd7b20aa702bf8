// The router against brute force, on random graphs with mixed bandwidths, kinds, cuts and stripes.
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <vector>

#include <gmock/gmock.h>

#include "sim/routing/router.h"
#include "tests/routing/plain_router.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/ranks.h"

namespace collsim {
namespace {

using Arcs = PlainRouter::Arcs;
constexpr int graphs_per_test = 100;

Topology random_machine(Random& random) {
  Topology topology = random_connected_graph(random, random.between(2, 8));
  const int first_forwarder = topology.rank_count;
  for (int extra = random.between(1, 5); extra > 0; --extra) {
    const DeviceId device = add_device(topology, "extra");
    for (int links = random.between(1, 3); links > 0; --links)
      add_link(topology, device, random.between(0, device - 1), 50_GBps, 1_us);
  }

  constexpr std::array kinds{DeviceKind::network_switch, DeviceKind::network_switch, DeviceKind::nic,
                             DeviceKind::pcie_switch, DeviceKind::cpu};
  const int last_device = static_cast<int>(topology.devices.size()) - 1;
  for (DeviceId device = first_forwarder; device <= last_device; ++device)
    topology.devices[device].kind = kinds[random.between(0, kinds.size() - 1)];
  if (last_device > first_forwarder && random.fraction() < 0.25) {
    topology.striped = {{last_device, last_device - 1}};
    topology.devices[last_device].kind = topology.devices[last_device - 1].kind;
  }

  // Ties are where routing gets interesting, so half of the graphs have one bandwidth only.
  const bool is_uniform = random.fraction() < 0.5;
  const double nvlink_share = random.between(0, 2) * 0.25;
  for (Link& link : topology.links) {
    if (is_uniform) link.bandwidth = 50_GBps;
    if (random.fraction() < nvlink_share) link.kind = LinkKind::nvlink;
    link.cut = random.fraction() < 0.08;
    link.health = random.fraction() < 0.2 ? 0.1 : 1;
  }
  topology.addresses.resize(topology.rank_count);
  for (int& address : topology.addresses) address = random.between(0, 100);
  return topology;
}

struct Trial {
  const Network& network;
  Router& router;
  PlainRouter& plain;
  Random& random;
  Rank from;
  Rank to;

  Path route(std::span<const std::int32_t> active_flows = {}) const {
    Path path;
    router.find_path({from, to}, active_flows, path);
    return path;
  }
};

void for_each_pair(Routing routing, const std::function<void(const Trial&)>& check) {
  for (Seed seed = 0; seed < graphs_per_test && !testing::Test::HasFailure(); ++seed) {
    Random random{mix(seed, static_cast<int>(routing))};
    Topology topology = random_machine(random);
    topology.routing = routing;
    std::vector<Rank> group = all_ranks(topology);
    random.shuffle(group);
    group.resize(group.size() - random.between(0, 1));

    const Network network{topology};
    Router router{network, group, seed};
    PlainRouter plain{network, group};
    for (const Rank from : group) {
      for (const Rank to : group) {
        SCOPED_TRACE(testing::Message{} << "seed " << seed << ", from " << from << " to " << to);
        if (from != to) check({network, router, plain, random, from, to});
      }
    }
  }
}

/// As `for_each_pair`, for those that have a path.
void for_each_leg(Routing routing, const std::function<void(const Trial&, const std::vector<Arcs>&)>& check) {
  for_each_pair(routing, [&](const Trial& trial) {
    const std::vector<Arcs>& best = trial.plain.best_paths(trial.from, trial.to);
    if (!best.empty()) check(trial, best);
  });
}

Arcs arcs_of(const Path& path) {
  Arcs arcs;
  for (const ArcShare& share : path.shares) arcs.push_back(share.arc);
  return arcs;
}

Duration latency_of(const Network& network, const Arcs& path) {
  Duration latency;
  for (const ArcId arc : path) latency += network.arcs()[arc].latency;
  return latency;
}

TEST(RandomGraphs, NextStopsMatch) {
  for_each_pair(Routing::destination, [](const Trial& trial) {
    const auto ask = [&] { return trial.router.next_stop(trial.from, trial.to); };
    if (const std::optional<Rank> stop = trial.plain.next_stop(trial.from, trial.to))
      EXPECT_EQ(ask(), *stop);
    else
      EXPECT_THAT(ask, is_refused_with("can't reach"));
  });
}

TEST(RandomGraphs, DestinationPathsMatch) {
  for_each_leg(Routing::destination, [](const Trial& trial, const std::vector<Arcs>& best) {
    int address = trial.network.topology().addresses[trial.to];
    const Arcs expected = PlainRouter::by_destination(best, address);
    EXPECT_EQ(arcs_of(trial.route()), expected);
    EXPECT_THAT(trial.route().latency, IsCloseTo(latency_of(trial.network, expected)));
    EXPECT_EQ(trial.router.summarize(trial.from, trial.to)->width, trial.plain.width(expected));
  });
}

TEST(RandomGraphs, EcmpTakesABestPath) {
  for_each_leg(Routing::ecmp, [](const Trial& trial, const std::vector<Arcs>& best) {
    EXPECT_THAT(best, testing::Contains(arcs_of(trial.route())));
  });
}

TEST(RandomGraphs, AdaptiveTakesALeastBusyBestPath) {
  for_each_leg(Routing::adaptive, [](const Trial& trial, const std::vector<Arcs>& best) {
    std::vector<std::int32_t> flows(trial.network.arcs().size());
    for (std::int32_t& count : flows) count = trial.random.between(0, 3);
    const auto load_of = [&](const Arcs& path) {
      double load = 0;
      for (const ArcId arc : path) load += flows[arc] / in_gigabytes_per_second(trial.network.arcs()[arc].nominal);
      return load;
    };
    const Arcs taken = arcs_of(trial.route(flows));
    EXPECT_THAT(best, testing::Contains(taken));
    for (const Arcs& other : best) EXPECT_LE(load_of(taken), load_of(other) + 1e-9);
  });
}

TEST(RandomGraphs, SprayedFractionsMatch) {
  for_each_leg(Routing::spray, [](const Trial& trial, const std::vector<Arcs>& best) {
    std::map<ArcId, double> expected = PlainRouter::sprayed(best);
    const Path path = trial.route();
    ASSERT_EQ(path.shares.size(), expected.size());
    for (const ArcShare& share : path.shares) EXPECT_NEAR(share.fraction, expected[share.arc], 1e-12);
    Duration slowest;
    for (const Arcs& branch : best) slowest = std::max(slowest, latency_of(trial.network, branch));
    EXPECT_THAT(path.latency, IsCloseTo(slowest));
  });
}

// Whatever the pins, all of a flow leaves the sender and arrives at the receiver, and no arc is listed twice.
TEST(RandomGraphs, PinnedFlowsAreConserved) {
  for_each_leg(Routing::spray, [](const Trial& trial, const std::vector<Arcs>& /*best*/) {
    const Network& network = trial.network;
    const auto random_pin = [&] {
      const DeviceId device = trial.random.between(network.topology().rank_count, network.device_count() - 1);
      return network.topology().devices[device].kind == DeviceKind::nic ? std::optional{device} : std::nullopt;
    };
    for (int attempt = 0; attempt < 4; ++attempt) {
      Path path;
      trial.router.find_path({.from = trial.from, .to = trial.to, .out_nic = random_pin(), .in_nic = random_pin()}, {},
                             path);
      std::map<DeviceId, double> surplus{{trial.from, 1}, {trial.to, -1}};
      std::map<ArcId, int> mentions;
      for (const ArcShare& share : path.shares) {
        surplus[network.arcs()[share.arc].from] -= share.fraction;
        surplus[network.arcs()[share.arc].to] += share.fraction;
        ++mentions[share.arc];
      }
      EXPECT_EQ(mentions.size(), path.shares.size());
      for (const auto& device : surplus) EXPECT_NEAR(device.second, 0, 1e-12);
    }
  });
}

}  // namespace
}  // namespace collsim
