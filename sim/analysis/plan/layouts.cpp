#include "sim/analysis/plan/layouts.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace collsim {
namespace {

/// A usual batch for a language model.
constexpr double usual_step_tokens = 1 << 22;
constexpr int most_stages = 128;
constexpr int most_virtual_stages = 16;
constexpr int most_context_ranks = 64;
/// Shorter pieces of a sequence make attention slow, and nobody uses them.
constexpr int shortest_context = 2048;
/// A larger micro-batch gains nothing.
constexpr int most_micro_tokens = 1 << 16;

std::vector<int> divisors(int number, int most) {
  std::vector<int> found;
  for (int divisor = 1; divisor <= std::min(number, most); ++divisor) {
    if (number % divisor == 0) found.push_back(divisor);
  }
  return found;
}

/// Settles one key after another, each in every way that is worth trying.
class Choices {
 public:
  Choices(const TrainingJob& job, int gpus) : job_{job}, model_{job.training.model}, gpus_{gpus} {}

  std::vector<ParallelLayout> all(int domain, int global_batch) && {
    const bool is_transformer = !model_.totals;
    vary("tp", &ParallelLayout::tp,
         [&](const ParallelLayout&) { return divisors(gpus_, is_transformer ? widest_tp(domain) : 1); });
    vary("cp", &ParallelLayout::cp, [&](const ParallelLayout&) {
      return divisors(gpus_, std::clamp(model_.seq_len / shortest_context, 1, most_context_ranks));
    });
    vary("pp", &ParallelLayout::pp,
         [&](const ParallelLayout&) { return divisors(gpus_, is_transformer ? deepest_pp() : 1); });
    vary("dp", &ParallelLayout::dp, [&](const ParallelLayout& layout) {
      return std::vector{std::max(gpus_ / layout.tp / layout.cp / layout.pp, 1)};
    });
    std::erase_if(layouts_, [&](const ParallelLayout& layout) {
      return 1.0 * layout.tp * layout.cp * layout.pp * layout.dp != gpus_;
    });
    vary("ep", &ParallelLayout::ep,
         [&](const ParallelLayout&) { return divisors(std::max(model_.experts, 1), gpus_); });
    vary("micro_batch", &ParallelLayout::micro_batch,
         [&](const ParallelLayout& layout) { return micro_batches(layout, global_batch); });
    vary("virtual_stages", &ParallelLayout::virtual_stages,
         [&](const ParallelLayout& layout) { return virtual_stages(layout); });
    vary("sequence_parallel", &ParallelLayout::sequence_parallel,
         [](const ParallelLayout& layout) { return std::array{layout.tp > 1}; });
    vary("recompute", &ParallelLayout::recompute, [&](const ParallelLayout&) {
      // Flash attention keeps no scores, so there is nothing to select.
      return job_.training.flash_attention ? std::vector{Recompute::none, Recompute::full}
                                           : std::vector{Recompute::none, Recompute::selective, Recompute::full};
    });
    vary("sharding", &ParallelLayout::sharding, [](const ParallelLayout& layout) {
      return layout.pp == 1 && layout.dp * layout.cp > 1 ? std::vector{Sharding::optimizer, Sharding::full}
                                                         : std::vector{Sharding::optimizer};
    });
    return std::move(layouts_);
  }

 private:
  template <typename Value, typename Values>
  void vary(std::string_view key, Value ParallelLayout::*field, const Values& values_for) {
    if (!job_.open.contains(key)) return;
    std::vector<ParallelLayout> varied;
    for (const ParallelLayout& layout : layouts_) {
      for (const Value value : values_for(layout)) varied.emplace_back(layout).*field = value;
    }
    layouts_ = std::move(varied);
  }

  /// Where the others are given, a key takes whatever they leave.
  bool are_given(std::string_view a, std::string_view b) const {
    return !job_.open.contains(a) && !job_.open.contains(b);
  }
  int widest_tp(int domain) const { return are_given("pp", "dp") ? gpus_ : std::min(domain, model_.kv_heads); }
  int deepest_pp() const { return are_given("tp", "dp") ? gpus_ : std::min(model_.layers, most_stages); }

  std::vector<int> micro_batches(const ParallelLayout& layout, int global_batch) const {
    std::vector<int> sizes{1};
    for (int size = 2; size <= most_micro_tokens / (model_.seq_len / layout.cp + 1) + 1; size *= 2) {
      if (global_batch / layout.dp % size == 0) sizes.push_back(size);
    }
    return sizes;
  }

  /// For each size of chunk, the fewest that hold the layers.
  std::vector<int> virtual_stages(const ParallelLayout& layout) const {
    std::vector<int> counts{1};
    const auto largest_chunk = [&](int count) { return (model_.layers - 1) / layout.pp / count; };
    for (int count = 2; count <= most_virtual_stages && layout.pp > 1; ++count) {
      if (largest_chunk(count) < largest_chunk(counts.back())) counts.push_back(count);
    }
    return counts;
  }

  const TrainingJob& job_;
  const ModelShape& model_;
  int gpus_;
  std::vector<ParallelLayout> layouts_{job_.training.layout};
};

std::string count_misfit(const TrainingJob& job, int gpus) {
  const ParallelLayout& layout = job.training.layout;
  std::string given;
  for (const auto& [key, value] :
       {std::pair{"tp", layout.tp}, {"pp", layout.pp}, {"dp", layout.dp}, {"cp", layout.cp}}) {
    if (!job.open.contains(key)) given += fmt::format("{}{} {}", given.empty() ? "" : " x ", key, value);
  }
  if (layout.gpus() > gpus) {
    return fmt::format("{} needs {} GPUs, and the job has {}; add some, as with --set nodes=N, or lower one of those",
                       given, layout.gpus(), gpus);
  }
  const bool is_dp_open = job.open.contains("dp");
  return fmt::format("{} makes {} GPUs, which does not {} the job's {}; {}--set gpus={} leaves the rest idle", given,
                     layout.gpus(), is_dp_open ? "divide" : "match", gpus,
                     is_dp_open ? "" : "--set dp=auto fills them, and ",
                     is_dp_open ? gpus - gpus % layout.gpus() : layout.gpus());
}

}  // namespace

Training with_batch(const TrainingJob& job, int gpus) {
  Training training = job.training;
  if (!job.open.contains("global_batch")) return training;
  // A multiple of this divides under every layout.
  const double unit = 1.0 * gpus * training.layout.micro_batch;
  const double wanted = training.model.totals ? unit : usual_step_tokens / training.model.seq_len;
  training.global_batch = static_cast<int>(std::min(std::ceil(wanted / unit) * unit, 1.0 * (1 << 30)));
  return training;
}

std::vector<ParallelLayout> layouts_of(const TrainingJob& job, int gpus, int domain) {
  Training training = with_batch(job, gpus);
  std::vector<ParallelLayout> layouts = Choices{job, gpus}.all(domain, training.global_batch);
  if (layouts.empty()) throw InputError{job.where, count_misfit(job, gpus)};
  const auto misfit = [&](const ParallelLayout& layout) {
    training.layout = layout;
    return misfit_of(training);
  };
  const ParallelLayout plainest = layouts.front();
  const bool is_search = layouts.size() > 1;
  std::erase_if(layouts, [&](const ParallelLayout& layout) { return misfit(layout).has_value(); });
  if (!layouts.empty()) return layouts;
  const std::string preface = is_search ? fmt::format("no layout divides over {} GPUs. For one, ", gpus) : "";
  throw InputError{job.where, preface + misfit(plainest).value_or("")};
}

}  // namespace collsim
