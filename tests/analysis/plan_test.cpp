#include "sim/analysis/plan/plan.h"

#include <gmock/gmock.h>

#include "sim/analysis/plan/job_ranks.h"
#include "sim/analysis/plan/step_fit.h"
#include "sim/topology/faults.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::ElementsAre;

/// Its embedding, loss and optimiser take next to no time beside its layers.
constexpr std::string_view timed_model =
    "layers: 24\nhidden: 1024\nheads: 8\nvocab: 8\nseq_len: 1024\nlayer_forward: 1s\nlayer_backward: 2s\n";
constexpr Duration a_layer{3};
constexpr Bytes activations = 2_B * 1024 * 1024;
constexpr Bytes gradients = 2_B * (24 * 12 * 1024 + 8) * 1024;

PlanRequest request_for(const std::string& workload) {
  return {.workload = parse_workload(workload, "job.yaml"), .options = {.is_quiet = true}};
}

StepResult step_on(const Topology& topology, const std::string& keys) {
  return plan_training(topology, request_for(std::string{timed_model} + keys)).results.front();
}

Topology ranks(int count) { return star(count, 50_GBps, Duration{}); }

Topology cluster(int nodes) {
  return load_topology("dgx-h100", std::vector<Setting>{{"nodes", std::to_string(nodes)}});
}

// Narayanan et al. (2021): the bubble is (p - 1) / v micro-batches. The longest step is extrapolated.
TEST(Plan, APipelineHasTheBubbleOfItsSchedule) {
  for (const int pp : {2, 3, 4}) {
    for (const int v : {1, 2}) {
      for (const int m : {4, 5, 7, 12, 2000}) {
        const StepResult result =
            step_on(ranks(pp), "tp: 1\npp: " + std::to_string(pp) + "\nvirtual_stages: " + std::to_string(v) +
                                   "\nglobal_batch: " + std::to_string(m));
        const Duration stage = a_layer * 24 / pp;
        EXPECT_THAT(result.step, IsCloseTo(stage * (m + (pp - 1.0) / v), 1e-4)) << pp << ' ' << v << ' ' << m;
        EXPECT_THAT(result.split.compute, IsCloseTo(stage * m, 1e-4));
      }
    }
  }
}

TEST(Plan, TheSlowestOfUnevenStagesSetsThePace) {
  const StepResult result = step_on(ranks(2), "tp: 1\npp: 2\nstage_layers: [4, 20]\nglobal_batch: 10");
  EXPECT_THAT(result.step, IsCloseTo(a_layer * (4 + 10 * 20), 1e-4));
}

TEST(Plan, GradientsAreSummedAfterTheBackwardPassOrBesideIt) {
  const Duration all_reduce = 2 * gradients * 3 / 4 / 50_GBps;
  const std::string keys = "tp: 1\npp: 1\nglobal_batch: 8\noverlap: ";
  EXPECT_THAT(step_on(ranks(4), keys + "false").split.on(Axis::data), IsCloseTo(all_reduce));
  Topology topology = ranks(4);
  topology.gpu["overlap_cost"] = {0.25};
  // The first layer's has nothing to hide behind.
  EXPECT_THAT(step_on(topology, keys + "true").split.on(Axis::data),
              IsCloseTo(all_reduce * (1 + 23 * 0.25) / 24, 1e-2));
}

TEST(Plan, FullShardingGathersTwiceAndScattersOnceForEachMicroBatch) {
  const StepResult result = step_on(ranks(4), "tp: 1\npp: 1\nglobal_batch: 8\nsharding: full\noverlap: false");
  EXPECT_THAT(result.split.on(Axis::data), IsCloseTo(2 * 3 * gradients * 3 / 4 / 50_GBps));
}

TEST(Plan, TensorRanksSumTwiceALayerEachWay) {
  Topology topology = ranks(4);
  topology.gpu["tensor_overlap_cost"] = {1};
  const StepResult result = step_on(topology, "tp: 4\npp: 1\nglobal_batch: 1");
  // And once each for the embedding and the loss.
  EXPECT_THAT(result.split.on(Axis::tensor), IsCloseTo((4 * 24 + 2) * 2 * activations * 3 / 4 / 50_GBps, 1e-6));
}

TEST(Plan, TokensGoToTheirExpertsAndBackEachWay) {
  const StepResult result = step_on(ranks(4), "tp: 1\npp: 1\nep: 4\nexperts: 8\nexperts_per_token: 2\nglobal_batch: 4");
  EXPECT_THAT(result.split.on(Axis::expert), IsCloseTo(4 * 24 * 2 * activations * 3 / 4 / 50_GBps, 1e-6));
}

TEST(Plan, TheSplitAddsUpToTheStep) {
  const PlanRequest request = request_for(
      "model: mixtral-8x7b\ntp: 2\npp: 2\ncp: 2\nep: 4\nvirtual_stages: 4\nsharding: optimizer\nglobal_batch: 16");
  const StepResult result = plan_training(cluster(4), request).results.front();
  Duration sum = result.split.compute + result.split.bubble;
  for (const auto& axis : axes) {
    EXPECT_GT(result.split.on(axis.value), Duration{}) << axis.name;
    sum += result.split.on(axis.value);
  }
  EXPECT_THAT(sum, IsCloseTo(result.step, 1e-6));
}

TEST(Plan, OneDegradedLinkSlowsEveryReplica) {
  Topology topology = ranks(4);
  Faults{topology}.degrade("3=0.5", {});
  const StepResult result = step_on(topology, "tp: 1\npp: 1\nglobal_batch: 4\noverlap: false\nsharding: optimizer");
  EXPECT_THAT(result.split.on(Axis::data), IsCloseTo(2 * gradients * 3 / 4 / 25_GBps));
}

TEST(Plan, OneSlowRankSlowsItsStage) {
  Topology topology = ranks(4);
  topology.stragglers[3] = {.speed = 0.5};
  EXPECT_THAT(step_on(topology, "tp: 1\npp: 2\nglobal_batch: 20").step, IsCloseTo(a_layer * 12 * (1 + 10 * 2), 1e-4));
}

TEST(Plan, ALateRankCostsWhatThePipelineDoesNotHide) {
  const auto step_with = [](Rank rank, Duration delay) {
    Topology topology = ranks(2);
    topology.stragglers[rank] = {.joins = delay};
    return step_on(topology, "tp: 1\npp: 2\nglobal_batch: 4");
  };
  const Duration punctual = a_layer * 12 * (4 + 1);
  const Duration first_forward{12};
  EXPECT_THAT(step_with(0, Duration{5}).step, IsCloseTo(punctual + Duration{5}, 1e-4));
  EXPECT_THAT(step_with(0, Duration{5}).split.bubble, IsCloseTo(a_layer * 12 + Duration{5}, 1e-3));
  EXPECT_THAT(step_with(1, Duration{5}).step, IsCloseTo(punctual, 1e-4));
  EXPECT_THAT(step_with(1, Duration{20}).step, IsCloseTo(punctual + Duration{20} - first_forward, 1e-4));
}

TEST(Jobs, ALateRankHoldsUpEveryStepOfItsOwnJob) {
  Topology topology = ranks(4);
  topology.stragglers[1] = {.joins = Duration{5}};
  const std::string jobs = "tp: 1\npp: 1\nglobal_batch: 2\njobs: [{ranks: 0-1}, {ranks: 2-3}]";
  const std::vector<StepResult> results = plan_training(topology, request_for(std::string{timed_model} + jobs)).results;
  EXPECT_THAT(results[0].step, IsCloseTo(a_layer * 24 + Duration{5}, 1e-3));
  EXPECT_THAT(results[1].step, IsCloseTo(a_layer * 24, 1e-3));
}

TEST(Plan, AGpuThatIsTwiceAsFastInEveryWayComputesInHalfTheTime) {
  const auto compute = [](double speed, const std::string& keys) {
    Topology topology = ranks(2);
    topology.gpu = {
        {"gpu_tflops", {500 * speed}}, {"memory_bandwidth", {2e12 * speed}}, {"kernel_gap", {4e-6 / speed}}};
    return plan_training(topology, request_for("tp: 1\npp: 1\n" + keys)).results.front().split.compute;
  };
  for (const char* keys : {"model: resnet-50", "model: mixtral-8x7b\ndtype: fp8\ncp: 2\nglobal_batch: 2",
                           "model: gpt3-175b\nflash_attention: false\nsharding: full\nglobal_batch: 2"})
    EXPECT_THAT(compute(2, keys), IsCloseTo(compute(1, keys) / 2)) << keys;
}

TEST(Plan, RefusalsSayWhatToChange) {
  const auto planning = [](const std::string& keys) {
    return [=] { plan_training(cluster(3), request_for("model: llama-3.1-70b\n" + keys)); };
  };
  EXPECT_THAT(planning("tp: 3\npp: 8"), is_refused_with("tp 3 does not divide the 64 heads"));
  EXPECT_THAT(planning("tp: 8\npp: 2"), is_refused_with("does not divide the job's 24", "gpus=16"));
  EXPECT_THAT(planning("tp: 8\npp: 1\nglobal_batch: 100"), is_refused_with("global_batch of 102"));
  EXPECT_THAT(planning("tp: 1\npp: 1\nrecompute: full"), is_refused_with("memory", "sharding"));
  EXPECT_THAT(planning("tp: 1\npp: 1\nrecompute: full\nsharding: hybrid"), is_refused_with("raise shard_size"));
  EXPECT_THAT(planning("gpus: 8"), is_refused_with("no layout", "memory", "more GPUs"));
  EXPECT_THAT(planning("gpus: 32"), is_refused_with("24 left"));
}

TEST(Plan, ASearchIsNoWorseThanAnyLayoutThatIsNamed) {
  const Topology topology = cluster(2);
  const std::string job = "model: llama-3.1-8b\nglobal_batch: 32\n";
  const std::vector<StepResult> found = plan_training(topology, request_for(job)).results;
  EXPECT_TRUE(std::ranges::is_sorted(found, {}, &StepResult::step));
  for (const char* keys : {"tp: 2\npp: 1", "tp: 4\npp: 1\nmicro_batch: 2", "tp: 2\npp: 2\nvirtual_stages: 4",
                           "tp: 1\npp: 1\ncp: 2", "tp: 8\npp: 2"}) {
    const PlanRequest named = request_for(job + "sharding: optimizer\nsequence_parallel: true\n" + keys);
    EXPECT_LE(found.front().step, plan_training(topology, named).results.front().step) << keys;
  }
}

TEST(Jobs, ArePlacedOnWholeNodes) {
  const auto first_ranks = [](const Topology& topology, const std::string& placement) {
    const std::string jobs = "model: resnet-50\njobs: [{gpus: 16}, {gpus: 8}]\nplacement: ";
    const auto placed = ranks_of_jobs(topology, request_for(jobs + placement));
    return std::vector{placed[0][0], placed[0][8], placed[1][0]};
  };
  Topology topology = cluster(4);
  EXPECT_THAT(first_ranks(topology, "packed"), ElementsAre(0, 8, 16));
  EXPECT_THAT(first_ranks(topology, "spread"), ElementsAre(0, 16, 8));
  Faults{topology}.cut("9", {});
  EXPECT_THAT(first_ranks(topology, "packed"), ElementsAre(0, 16, 24));
}

TEST(Jobs, SlowEachOtherOnlyWhereTheyShareALink) {
  const Topology topology = load_topology(
      "fat-tree", std::vector<Setting>{{"leaves", "2"}, {"ranks_per_leaf", "2"}, {"spines", "1"}, {"latency", "0"}});
  const auto first_of = [&](const std::string& jobs) {
    return plan_training(topology, request_for(std::string{timed_model} +
                                               "tp: 1\npp: 1\nglobal_batch: 2\noverlap: false\njobs: " + jobs))
        .results.front();
  };
  const StepResult apart = first_of("[{ranks: 0-1}, {ranks: 2-3}]");
  EXPECT_THAT(apart.step, IsCloseTo(apart.alone.value()));
  const StepResult across = first_of("[{ranks: [0, 2]}, {ranks: [1, 3]}]");
  EXPECT_THAT(across.split.on(Axis::data), IsCloseTo(2 * apart.split.on(Axis::data), 1e-6));
  EXPECT_THAT(across.step - across.alone.value(), IsCloseTo(apart.split.on(Axis::data), 1e-4));
}

TEST(StepFit, FindsTheEfficiencyThatMadeTheSteps) {
  Topology truth = ranks(1);
  Topology start = truth;
  truth.gpu["matmul_efficiency"] = {0.6, "machine"};
  start.gpu["matmul_efficiency"] = {0.9, "machine"};
  std::vector<MeasuredStep> steps;
  for (const char* model : {"llama-3.1-8b", "gpt3-175b"}) {
    const PlanRequest request = request_for(std::string{"tp: 1\npp: 1\nglobal_batch: 1\nmodel: "} + model);
    steps.push_back(
        {model, model, start, request.workload.jobs.front(), plan_training(truth, request).results[0].step});
  }
  const StepFit fit = fit_steps(steps);
  ASSERT_EQ(fit.figures.size(), 1);
  EXPECT_NEAR(fit.figures[0].value, 0.6, 0.002);
  for (const StepErrors& errors : fit.errors) {
    // Products are over a third of the time, and would take a third less.
    EXPECT_LT(errors.before, -1.0 / 9);
    EXPECT_NEAR(errors.left_out, 0, 0.005);
  }
}

}  // namespace
}  // namespace collsim
