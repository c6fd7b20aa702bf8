#include "sim/workload/task_graph.h"

#include <gmock/gmock.h>

#include "sim/analysis/plan/graph_timing.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

constexpr Bytes size{1e9};
constexpr Duration on_a_link = size / 50_GBps;

class TaskGraphs : public testing::Test {
 protected:
  StreamId stream_on(std::vector<Rank> ranks) { return graph.add_stream(graph.add_actor(std::move(ranks))); }
  Task send(Rank from, Rank to) { return {graph.send_id(graph.groups_id({{from, to}}), size)}; }
  GraphTimes run() {
    const Network network{topology};
    CallTimer timer{network, {}, {}};
    return time_graph(graph, timer);
  }

  Topology topology = star(4, 50_GBps, Duration{});
  TaskGraph graph;
};

TEST_F(TaskGraphs, AStreamRunsItsTasksInTurn) {
  const StreamId stream = stream_on({0, 1, 2, 3});
  graph.add(stream, {.duration = 7_ms});
  graph.add(stream,
            {.call = graph.call_id({Collective::all_gather, graph.groups_id({{0, 1, 2, 3}}), size}), .repeats = 2});
  EXPECT_THAT(run().end, IsCloseTo(7_ms + 2 * on_a_link * 3 / 4));
}

TEST_F(TaskGraphs, AJoinedCallWaitsForItsLastRankAndHoldsThemAll) {
  const StreamId early = stream_on({0});
  const StreamId late = stream_on({1});
  const TaskId call = graph.add(early, send(0, 1));
  graph.add(late, {.duration = 5_ms});
  graph.join(late, call);
  graph.add(late, {.duration = 1_ms});
  const GraphTimes times = run();
  EXPECT_THAT(times.tasks[call].start, IsCloseTo(5_ms));
  EXPECT_THAT(times.end, IsCloseTo(6_ms + on_a_link));
}

TEST_F(TaskGraphs, CallsShareALinkOnlyWhileBothRun) {
  const TaskId first = graph.add(stream_on({0}), send(0, 2));
  const StreamId late = stream_on({1});
  graph.add(late, {.duration = on_a_link / 2});
  graph.add(late, send(1, 2));
  const TaskId opposite = graph.add(stream_on({2}), send(2, 0));
  const GraphTimes times = run();
  EXPECT_THAT(times.tasks[opposite].end, IsCloseTo(on_a_link));
  EXPECT_THAT(times.tasks[first].end, IsCloseTo(1.5 * on_a_link));
  EXPECT_THAT(times.end, IsCloseTo(2 * on_a_link));
}

TEST_F(TaskGraphs, ACallTakesItsShareOfTheGpuFromAComputation) {
  const ActorId actor = graph.add_actor({0});
  graph.add(graph.add_stream(actor), {.duration = 100_ms, .gpu_share = 1});
  Task call = send(0, 1);
  call.gpu_share = 0.25;
  graph.add(graph.add_stream(actor), call);
  EXPECT_THAT(run().end, IsCloseTo(100_ms + on_a_link / 4));
}

TEST_F(TaskGraphs, ACircleIsRefused) {
  const StreamId stream = stream_on({0});
  const TaskId first = graph.add(stream, {.duration = 1_ms});
  graph.wait(first, graph.add(stream, {.duration = 1_ms}));
  EXPECT_THAT([&] { run(); }, is_refused_with("circle"));
}

}  // namespace
}  // namespace collsim
