#include "sim/analysis/plan/steps.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "sim/analysis/plan/graph_timing.h"
#include "sim/workload/model_blocks.h"

namespace collsim {
namespace {

/// A pass is about ten tasks, or three kilobytes.
constexpr double most_passes = 1'000'000;
constexpr double most_passes_unshortened = 5'000;
/// After so many micro-batches for each stage, a pipeline is full and repeats itself.
constexpr int rounds_to_settle = 3;
/// Jobs run together for so many steps of the slowest.
constexpr double steps_together = 3;
/// A task's time has to fit in 63 bits of picoseconds.
constexpr Duration longest_step{1e6};

double passes_of(const Training& training) {
  const ParallelLayout& layout = training.layout;
  const int pieces = layout.scatters_every_micro_batch() ? training.model.layers + 2 : layout.chunks();
  return 2.0 * pieces * training.micro_batches() + 2.0 * training.model.layers;
}

void require_few(double passes, std::string_view advice) {
  if (passes <= most_passes) return;
  throw InputError{fmt::format("that is {:.0f} forward and backward passes to simulate, and the limit is {:.0f}; {}",
                               passes, most_passes, advice)};
}

Duration horizon_of(std::span<const StepResult> jobs) {
  return steps_together * std::ranges::max_element(jobs, {}, &StepResult::step)->step;
}

double steps_within(Duration horizon, const StepResult& job) { return std::round(horizon / job.step); }

struct Timed {
  Duration step;
  StepSplit split;
};

Timed simulated(const Training& training, const Gpu& gpu, std::span<const Rank> ranks, CallTimer& timer,
                const Lateness& lateness, JobRecording* recording = nullptr) {
  require_few(passes_of(training), "lower pp, virtual_stages or global_batch, or raise micro_batch");
  TaskGraph graph;
  StepBuilder builder{graph, training, gpu, ranks};
  const TaskId last = builder.add_step();
  LateStarts{graph, lateness}.hold(0, last);
  const GraphTimes times = time_graph(graph, timer);
  if (recording != nullptr) *recording = record_steps(graph, times, timer, std::array{NamedRoles{{}, builder.roles()}});
  return {times.end, split_steps(graph, builder.roles(), times.tasks, last, 1)};
}

bool is_shortened(const Training& training, const CallTimer& timer) {
  return !timer.options().exact && passes_of(training) > most_passes_unshortened &&
         training.micro_batches() > (2 * rounds_to_settle + 1) * training.layout.pp;
}

/// A round is a micro-batch for each stage.
Training with_rounds(Training training, int rounds) {
  training.global_batch = rounds * training.layout.pp * training.layout.dp * training.layout.micro_batch;
  return training;
}

/// Goes on in a straight line from two steps of fewer micro-batches.
Timed extrapolated(const Training& whole, const Gpu& gpu, std::span<const Rank> ranks, CallTimer& timer,
                   const Lateness& lateness) {
  const double more_rounds = static_cast<double>(whole.micro_batches()) / whole.layout.pp - rounds_to_settle;
  Timed timed = simulated(with_rounds(whole, rounds_to_settle), gpu, ranks, timer, lateness);
  const Timed longer = simulated(with_rounds(whole, rounds_to_settle + 1), gpu, ranks, timer, lateness);
  const auto extend = [&](Duration& time, Duration later) { time += (later - time) * more_rounds; };
  extend(timed.step, longer.step);
  extend(timed.split.compute, longer.split.compute);
  extend(timed.split.bubble, longer.split.bubble);
  for (const auto& axis : axes) extend(timed.split.on(axis.value), longer.split.on(axis.value));
  return timed;
}

void set_time(StepResult& result, const Timed& timed, const Gpu& gpu) {
  const Training& training = result.training;
  result.step = timed.step;
  result.split = timed.split;
  result.mfu = training.model.flops_per_token() * result.tokens_per_second() /
               (gpu.peak(training.dtype == Precision::fp8) * training.layout.gpus());
}

}  // namespace

StepResult time_step(const Training& training, std::span<const Rank> ranks, CallTimer& timer,
                     const Lateness& lateness) {
  const Gpu gpu{timer.network().topology()};
  const ModelBlocks blocks = blocks_of(training, gpu);
  const Duration a_layer = blocks.layer.backward.compute + blocks.head.backward.compute;
  if (a_layer * training.model.layers > longest_step)
    throw InputError{"one micro-batch would take weeks; check the model's widths and the GPU's figures"};
  StepResult result{.training = training, .memory = memory_of(training, chunks_of(training, blocks))};
  const Timed timed = is_shortened(training, timer) ? extrapolated(training, gpu, ranks, timer, lateness)
                                                    : simulated(training, gpu, ranks, timer, lateness);
  set_time(result, timed, gpu);
  return result;
}

JobRecording record_step(const Training& training, std::span<const Rank> ranks, CallTimer& timer,
                         const Lateness& lateness) {
  const bool is_short = is_shortened(training, timer);
  const Training shown = is_short ? with_rounds(training, rounds_to_settle + 1) : training;
  JobRecording recording;
  simulated(shown, Gpu{timer.network().topology()}, ranks, timer, lateness, &recording);
  if (is_short) {
    recording.note =
        fmt::format("The step is long, so this is one of {} micro-batches in place of {}; --exact gives all.",
                    shown.micro_batches(), training.micro_batches());
  }
  return recording;
}

void require_few_passes_together(std::span<const StepResult> jobs) {
  const Duration horizon = horizon_of(jobs);
  double passes = 0;
  for (const StepResult& job : jobs) passes += steps_within(horizon, job) * passes_of(job.training);
  require_few(
      passes,
      fmt::format("each of the first {} jobs runs for three steps of the slowest, so lower the largest global_batch",
                  jobs.size()));
}

void time_together(std::span<StepResult> jobs, std::span<const std::vector<Rank>> ranks, CallTimer& timer,
                   const Lateness& lateness, JobRecording* recording) {
  const Gpu gpu{timer.network().topology()};
  const Duration horizon = horizon_of(jobs);

  TaskGraph graph;
  std::vector<NamedRoles> roles;
  std::vector<std::vector<TaskId>> step_ends(jobs.size());
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    StepBuilder builder{graph, jobs[job].training, gpu, ranks[job]};
    step_ends[job].resize(static_cast<std::size_t>(steps_within(horizon, jobs[job])));
    for (TaskId& end : step_ends[job]) end = builder.add_step();
    roles.push_back({jobs[job].job, builder.roles()});
  }
  LateStarts late_starts{graph, lateness};
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    std::optional<TaskId> before;
    for (const TaskId end : step_ends[job]) {
      late_starts.hold(before ? *before + 1 : roles[job].roles.first, end, before);
      before = end;
    }
  }
  const GraphTimes times = time_graph(graph, timer);
  if (recording != nullptr) *recording = record_steps(graph, times, timer, roles);

  // Only the steps count that end while all jobs still run, but at least the first.
  Duration first_done = Duration::infinite();
  for (const std::vector<TaskId>& ends : step_ends) first_done = std::min(first_done, times.tasks[ends.back()].end);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const auto is_in_time = [&](TaskId end) { return times.tasks[end].end <= first_done; };
    const int steps = std::max(static_cast<int>(std::ranges::count_if(step_ends[job], is_in_time)), 1);
    const TaskId last = step_ends[job][steps - 1];
    jobs[job].alone = jobs[job].step;
    set_time(jobs[job], {times.tasks[last].end / steps, split_steps(graph, roles[job].roles, times.tasks, last, steps)},
             gpu);
  }
}

}  // namespace collsim
