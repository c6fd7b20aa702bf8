// What must hold for every collective and algorithm, on any graph.
#include <numeric>

#include "sim/algorithms/registry.h"
#include "sim/analysis/compare.h"
#include "sim/analysis/run.h"
#include "sim/schedule/verifier/verifier.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

struct Trial {
  Topology topology;
  RunRequest request;
};

Trial random_trial(Seed seed) {
  Random random{seed};
  const int ranks = random.between(1, 12);
  Trial trial{random_connected_graph(random, ranks)};
  Topology& topology = trial.topology;
  topology.routing = static_cast<Routing>(random.between(0, 3));
  topology.cost.alpha = 1_us * random.between(0, 3);
  if (random.between(0, 1) == 0) topology.cost.reduce_rate = 10_GBps * random.between(1, 50);
  for (Link& link : topology.links) link.health = random.between(0, 5) == 0 ? 0.3 : 1;
  for (Device& device : topology.devices) device.reduces = device.kind == DeviceKind::network_switch && seed % 2 == 0;

  std::vector<Rank> order(ranks);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  trial.request = {.collective = collective_names[seed / 2 % collective_names.size()].value,
                   .sizes = {1_B, 100_KiB, 16_MiB},
                   .channels = random.between(1, 2),
                   .participants = {{order}, random.between(0, 1) == 0},
                   .options = {.seed = seed}};
  if (has_root(trial.request.collective)) trial.request.root = random.between(0, ranks - 1);
  return trial;
}

constexpr Seed trials = 200;

TEST(RandomGraphs, EveryAlgorithmIsVerified) {
  for (Seed seed = 0; seed < trials; ++seed) {
    const auto [topology, request] = random_trial(seed);
    const Network network{topology};
    const Job job{network, request.participants.groups[0], *request.channels, request.root,
                  request.participants.keeps_order};
    for (const Algorithm& algorithm : algorithms_for(request.collective)) {
      try {
        const std::optional<Flaw> flaw = verify(algorithm.plan(job).per_byte, request.collective);
        EXPECT_FALSE(flaw) << "seed " << seed << ", " << algorithm.name << ": " << describe(*flaw);
      } catch (const DoesNotApply&) {
        EXPECT_THAT(algorithm.name, testing::AnyOf("nvls", "nvls-tree", "collnet"));
      }
    }
  }
}

TEST(RandomGraphs, NoAlgorithmBeatsItsBoundAndAutoIsTheWinner) {
  for (Seed seed = 0; seed < trials; ++seed) {
    const auto [topology, request] = random_trial(seed);
    const Comparison comparison = compare(topology, request);
    const std::vector<Result> chosen = run(topology, request);
    for (std::size_t size = 0; size < request.sizes.size(); ++size) {
      for (const Result& result : comparison.by_size[size]) {
        EXPECT_LE(result.bound, result.time * (1 + 1e-9))
            << "seed " << seed << ", " << result.algorithm << ": " << result.bound_reason;
      }
      std::vector<Result> built_in = comparison.by_size[size];
      std::erase_if(built_in, [](const Result& result) { return result.algorithm == "synthesized"; });
      EXPECT_EQ(chosen[size].algorithm, fastest_of(built_in).algorithm) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace collsim
