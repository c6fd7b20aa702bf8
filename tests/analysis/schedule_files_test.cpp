// Every built-in algorithm, written to a file and read back.
#include <bit>
#include <set>

#include "sim/analysis/run.h"
#include "sim/analysis/stored_algorithm.h"
#include "sim/analysis/study.h"
#include "sim/analysis/verify.h"
#include "sim/cost/journeys.h"
#include "sim/cost/network_pricer.h"
#include "sim/formats/schedule_file.h"
#include "sim/topology/load.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

/// Of each arc, for a buffer of one byte.
std::vector<double> loads_of(const Network& network, const Schedule& schedule) {
  NetworkPricer pricer{network, schedule, 0};
  std::vector<double> loads(pricer.capacities().size());
  const auto add_step = [&](int part, int member, const Cursor& cursor) {
    const IndexRange sends = schedule.parts[part].program->steps[cursor.step].sends;
    for (std::int32_t send = sends.first; send < sends.end; ++send) {
      for_each_journey(schedule, part, send, member, cursor.round, [&](const Journey& journey, std::int64_t slots) {
        const double bytes = static_cast<double>(slots) * schedule.parts[part].slot_size().value();
        for_each_leg(pricer, journey, [&](const Leg& leg) {
          for (const auto [resource, weight] : leg.uses) loads[resource] += bytes * weight;
        });
      });
    }
  };
  for (int part = 0; part < std::ssize(schedule.parts); ++part) {
    const Program& program = *schedule.parts[part].program;
    for (const auto& [members, steps] : program.lanes) {
      for (Cursor cursor{steps.first}; cursor.step != steps.end; cursor.advance(program)) {
        for (int member = members.first; member < members.end; ++member) add_step(part, member, cursor);
      }
    }
  }
  loads.resize(network.arcs().size());
  return loads;
}

RunRequest reading(const std::string& text, const Topology& topology, RunRequest request) {
  request.schedule = std::make_shared<const StoredSchedule>(parse_schedule(text, "file.txt", topology));
  request.algorithm = "auto";
  return request;
}

void expect_same_time_from_json(const Topology& topology, const RunRequest& request, const StoredSchedule& stored) {
  const std::vector<Result> original = run(topology, request);
  const std::vector<Result> again = run(topology, reading(schedule_as_json(stored, topology), topology, request));
  for (std::size_t size = 0; size < original.size(); ++size) {
    EXPECT_THAT(again[size].time, IsCloseTo(original[size].time, 1e-6));
    EXPECT_EQ(again[size].transfers, original[size].transfers);
  }
}

void expect_same_loads_from_xml(const Network& network, const RunRequest& request, const StoredSchedule& stored) {
  Router router{network, working_ranks(network.topology()), 0};
  const MscclFile file = schedule_as_msccl(stored, [&](Rank from, Rank to) { return router.next_stop(from, to); });
  const int blocks = has_blocks(request.collective) ? network.topology().rank_count : 1;
  EXPECT_TRUE(std::has_single_bit(static_cast<unsigned>(file.chunks / blocks)));
  EXPECT_LE(file.rounding_loss, 0.01);

  const RunRequest again = reading(file.text, network.topology(), request);
  const Verdict verdict = verify(network.topology(), again);
  ASSERT_FALSE(verdict.flaw) << describe(*verdict.flaw, "");
  EXPECT_TRUE(verdict.relayed.empty());
  EXPECT_EQ(again.schedule->root(), request.root);
  EXPECT_THAT(again.schedule->warnings, testing::IsEmpty());

  const std::vector<double> original = loads_of(network, stored.schedule);
  const std::vector<double> loads = loads_of(network, again.schedule->schedule);
  for (std::size_t arc = 0; arc < loads.size(); ++arc) {
    EXPECT_LE(loads[arc], original[arc] * (1 + file.rounding_loss + 1e-9));
    EXPECT_GE(loads[arc], original[arc] * (file.rounding_loss == 0 ? 1 - 1e-9 : 0.95));
  }
}

bool applies(const Algorithm& algorithm, const Network& network) {
  try {
    return !algorithm.plan({network, working_ranks(network.topology())}).per_byte.works_in_switches();
  } catch (const DoesNotApply&) {
    return false;
  }
}

bool msccl_has(Collective collective) {
  using enum Collective;
  return collective != gather && collective != scatter && collective != send_recv && collective != barrier;
}

TEST(ScheduleFiles, KeepTheTimeAndTheLoadsOfEveryAlgorithm) {
  Random random{6};
  std::set<const Algorithm*> tried;
  for (const int ranks : {2, 3, 5, 6, 8}) {
    Topology topology = ranks == 8 ? full_mesh(ranks, 50_GBps, 1_us) : random_connected_graph(random, ranks);
    if (ranks == 8) cut_between(topology, random.between(0, 3), random.between(4, 7));
    topology.routing = Routing::destination;
    topology.cost = {1_us, 200_GBps};
    const Network network{topology};
    for (const Algorithm& algorithm : algorithms()) {
      if (!applies(algorithm, network)) continue;
      SCOPED_TRACE(testing::Message{} << name_of(collective_names, algorithm.collective) << " by " << algorithm.name
                                      << " on " << ranks << " ranks");
      const RunRequest request{.collective = algorithm.collective,
                               .algorithm = std::string{algorithm.name},
                               .sizes = {4_KiB, 3_MiB},
                               .root = has_root(algorithm.collective) ? random.between(0, ranks - 1) : 0,
                               .options = {.exact = true}};
      expect_same_time_from_json(topology, request, stored_algorithm(network, request));
      RunRequest on_channels = request;
      on_channels.channels = random.between(1, 3);
      if (msccl_has(algorithm.collective))
        expect_same_loads_from_xml(network, on_channels, stored_algorithm(network, on_channels));
      tried.insert(&algorithm);
    }
  }
  constexpr std::size_t in_switches = 3;
  EXPECT_EQ(tried.size(), algorithms().size() - in_switches);
}

TEST(ScheduleFiles, KeepTheNicsOfRingsAndTheWorkOfSwitches) {
  const Topology topology = load_topology("dgx-h100", std::vector<Setting>{{"nodes", "2"}, {"sharp", "true"}});
  for (const std::string name : {"multi-ring", "hierarchical", "nvls", "nvls-tree", "collnet"}) {
    SCOPED_TRACE(name);
    RunRequest request{.algorithm = name, .sizes = {4_KiB, 64_MiB}, .library = {.name = LibraryName::ideal}};
    if (name == "nvls") request.participants.groups = {{0, 1, 2, 3, 4}};
    expect_same_time_from_json(topology, request, stored_algorithm(Network{topology}, request));
  }
}

}  // namespace
}  // namespace collsim
