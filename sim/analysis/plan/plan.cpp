#include "sim/analysis/plan/plan.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/plan/job_ranks.h"
#include "sim/analysis/plan/layouts.h"
#include "sim/analysis/plan/shortlist.h"
#include "sim/analysis/plan/steps.h"
#include "sim/core/quantity_text.h"
#include "sim/workload/model_blocks.h"

namespace collsim {
namespace {

/// A search leaves the rest of the memory to the runtime, the library's buffers and fragmentation.
constexpr double usable_memory = 0.92;
/// A search may simulate so many more layouts than it is to give.
constexpr int spare_simulations = 25;
constexpr int most_of_a_family = 2;
/// With no fast links to go by, tensor parallelism is tried up to the size of a usual node.
constexpr int least_domain = 8;

/// Layouts that divide the GPUs in the same way.
auto family_of(const ParallelLayout& layout) {
  return std::tuple{layout.tp, layout.pp, layout.cp, layout.ep, layout.sharding};
}

std::string memory_advice(const Training& training, const GpuMemory& memory) {
  const ParallelLayout& layout = training.layout;
  if (memory.activations > memory.total() / 2) {
    if (layout.micro_batch > 1) return "lower micro_batch, or recompute more";
    return layout.recompute == Recompute::full ? "raise tp or cp" : "set recompute to full, or raise tp or cp";
  }
  if (layout.sharding != Sharding::none && dense_copies(training).replicas > 1)
    return fmt::format("raise shard_size, which is {}", dense_copies(training).shards);
  if (layout.dp * layout.cp == 1 || layout.gathers_for_every_pass()) return "use more GPUs";
  if (layout.sharding != Sharding::none && layout.pp > 1) return "raise tp or pp";
  return fmt::format("set sharding to {}, or raise tp or pp", layout.sharding == Sharding::none ? "optimizer" : "full");
}

std::string memory_text(const GpuMemory& memory, Bytes capacity) {
  return fmt::format("needs {} on a GPU that has {} (weights {}, gradients {}, optimiser {}, activations {})",
                     readable(memory.total()), readable(capacity), readable(memory.weights), readable(memory.gradients),
                     readable(memory.optimizer), readable(memory.activations));
}

/// One job, alone on its ranks.
class Search {
 public:
  Search(const TrainingJob& job, std::span<const Rank> ranks, CallTimer& timer, const Lateness& lateness, bool is_quiet)
      : job_{job},
        ranks_{ranks},
        timer_{timer},
        lateness_{lateness},
        is_quiet_{is_quiet},
        gpu_{timer.network().topology()},
        capacity_{timer.network().topology().gpu_memory.value_or(Bytes::infinite())},
        reach_{reach_of(timer.network(), ranks)},
        training_{with_batch(job, static_cast<int>(ranks.size()))} {}

  TrainingPlan best(int count) {
    if (training_.dtype == Precision::fp8 && !gpu_.has_fp8()) {
      throw InputError{job_.where,
                       fmt::format("the GPUs of {} have no fp8; set dtype to bf16", timer_.network().topology().name)};
    }
    const std::vector<ParallelLayout> layouts =
        layouts_of(job_, static_cast<int>(ranks_.size()), std::max(reach_.domain, least_domain));
    if (layouts.size() > 1) return best_of(that_fit(layouts), count);
    require_room(layouts.front());
    if (!is_quiet_) warn_of_straddling();
    return {{timed(layouts.front())}};
  }

 private:
  using Shortlist = std::multimap<Duration, ParallelLayout>;

  void require_room(const ParallelLayout& layout) {
    training_.layout = layout;
    const ModelBlocks blocks = blocks_of(training_, gpu_);
    const GpuMemory memory = memory_of(training_, chunks_of(training_, blocks));
    if (memory.least() > capacity_) {
      throw InputError{job_.where, fmt::format("this layout does not fit in memory: it {}; {}",
                                               memory_text(memory, capacity_), memory_advice(training_, memory))};
    }
    if (memory.total() > capacity_ && !is_quiet_) {
      spdlog::warn("{} {}; it fits only in a framework that keeps fewer activations", job_.name,
                   memory_text(memory, capacity_));
    }
  }

  /// One group that is partly outside sets the pace of its stage. A scheduler would leave GPUs idle to avoid that.
  void warn_of_straddling() const {
    const ParallelLayout& layout = training_.layout;
    const int group = std::max(layout.tp, layout.ep > 1 ? layout.ep * training_.expert_tp() : 1);
    if (layout.gpus() <= reach_.domain || group > reach_.domain || reach_.domain % group == 0) return;
    spdlog::warn(
        "{}: some groups of {} GPUs straddle two NVLink domains of {}; use only {} of each, as with --set "
        "nodes_per_rack=N or gpus_per_node=N",
        job_.name, group, reach_.domain, reach_.domain / group * group);
  }

  Shortlist that_fit(std::span<const ParallelLayout> layouts) {
    Shortlist shortlist;
    GpuMemory smallest{.weights = Bytes::infinite()};
    for (const ParallelLayout& layout : layouts) {
      training_.layout = layout;
      const ModelBlocks blocks = blocks_of(training_, gpu_);
      const std::vector<Chunk> chunks = chunks_of(training_, blocks);
      const GpuMemory memory = memory_of(training_, chunks);
      if (memory.total() < smallest.total()) smallest = memory;
      if (memory.total() <= capacity_ * usable_memory)
        shortlist.emplace(hopeful_step(training_, chunks, gpu_, reach_), layout);
    }
    if (!shortlist.empty()) return shortlist;
    throw InputError{job_.where,
                     fmt::format("no layout on {} GPU{} fits in memory with {:.0f}% to spare: the leanest {}; use more "
                                 "GPUs, as with --set nodes=N",
                                 ranks_.size(), ranks_.size() == 1 ? "" : "s", 100 * (1 - usable_memory),
                                 memory_text(smallest, capacity_))};
  }

  /// Gives the best of each of the best families.
  TrainingPlan best_of(const Shortlist& shortlist, int count) {
    TrainingPlan plan{.layouts_that_fit = static_cast<int>(shortlist.size())};
    std::vector<StepResult>& best = plan.results;
    std::map<decltype(family_of({})), int> tried;
    const bool tries_all = timer_.options().exact;
    for (const auto& [hope, layout] : shortlist) {
      const bool is_hopeless = std::ssize(best) >= count && hope >= best[count - 1].step;
      if (is_hopeless || (!tries_all && plan.layouts_simulated == count + spare_simulations)) break;
      const auto family = family_of(layout);
      const auto rival =
          std::ranges::find(best, family, [](const StepResult& own) { return family_of(own.training.layout); });
      if (rival != best.end() && hope >= rival->step) continue;
      if (++tried[family] > most_of_a_family && !tries_all) continue;
      ++plan.layouts_simulated;
      StepResult result = timed(layout);
      if (rival == best.end()) {
        best.push_back(std::move(result));
      } else if (result.step < rival->step) {
        *rival = std::move(result);
      }
      std::ranges::stable_sort(best, {}, &StepResult::step);
    }
    best.resize(std::min<std::size_t>(best.size(), count));
    return plan;
  }

  StepResult timed(const ParallelLayout& layout) {
    training_.layout = layout;
    StepResult result = time_step(training_, ranks_, timer_, lateness_);
    result.job = job_.name;
    result.tokens = job_.tokens;
    return result;
  }

  const TrainingJob& job_;
  std::span<const Rank> ranks_;
  CallTimer& timer_;
  const Lateness& lateness_;
  bool is_quiet_;
  Gpu gpu_;
  Bytes capacity_;
  Reach reach_;
  Training training_;  // With the layout that is being looked at.
};

}  // namespace

TrainingPlan plan_training(const Topology& topology, const PlanRequest& request, JobRecording* recording) {
  const std::vector<TrainingJob>& jobs = request.workload.jobs;
  const std::vector<std::vector<Rank>> ranks = ranks_of_jobs(topology, request);
  const bool is_quiet = request.options.is_quiet;
  if (!topology.gpu.contains("gpu_tflops") && !is_quiet)
    spdlog::warn("{} gives no gpu_tflops, so its GPUs are taken to compute about as an H100 does", topology.name);
  Topology punctual = topology;
  const Lateness lateness = take_lateness(punctual);
  const Network network{punctual};
  CallTimer timer{network, request.library, request.options};
  if (jobs.size() == 1) {
    TrainingPlan plan = Search{jobs.front(), ranks.front(), timer, lateness, is_quiet}.best(request.most_layouts);
    if (recording != nullptr) *recording = record_step(plan.results.front().training, ranks.front(), timer, lateness);
    return plan;
  }

  TrainingPlan plan;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const TrainingPlan alone = Search{jobs[job], ranks[job], timer, lateness, is_quiet}.best(1);
    plan.results.push_back(alone.results.front());
    require_few_passes_together(plan.results);
    plan.layouts_that_fit += alone.layouts_that_fit;
    plan.layouts_simulated += alone.layouts_simulated;
  }
  time_together(plan.results, ranks, timer, lateness, recording);
  return plan;
}

}  // namespace collsim
