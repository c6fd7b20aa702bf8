#include "sim/analysis/explain/traced_run.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "sim/analysis/explain/tracer.h"
#include "sim/analysis/field.h"
#include "sim/analysis/observe.h"
#include "sim/core/threads.h"
#include "sim/engine/shortcuts/over_rounds.h"

namespace collsim {
namespace {

/// A few turns round the GPUs of a node.
constexpr int fewest_rounds = 16;
/// The trials must be a small part of the whole.
constexpr int least_gain = 8;
/// The split is then stretched to the baseline's time.
constexpr double time_tolerance = 0.01;
constexpr double steps_tolerance = 0.1;
constexpr std::array terms{&TimeSplit::alpha, &TimeSplit::beta, &TimeSplit::gamma, &TimeSplit::waiting};

struct TimedTracing {
  Duration time;
  Tracing tracing;
};

Tracing tracing_of(const Tracer& tracer) { return {tracer.split(), tracer.carried(), tracer.limited()}; }

/// Adds `times` what the longer has more than the shorter.
void add_difference(TimedTracing& sum, const TimedTracing& longer, const TimedTracing& shorter, double times) {
  const auto carry_on = [&](auto& total, auto more, auto less) {
    total = std::max(total + (more - less) * times, decltype(more){});
  };
  carry_on(sum.time, longer.time, shorter.time);
  for (Duration TimeSplit::*term : terms)
    carry_on(sum.tracing.split.*term, longer.tracing.split.*term, shorter.tracing.split.*term);
  sum.tracing.split.steps +=
      std::llround(static_cast<double>(longer.tracing.split.steps - shorter.tracing.split.steps) * times);
  for (std::size_t arc = 0; arc < sum.tracing.carried.size(); ++arc) {
    carry_on(sum.tracing.carried[arc], longer.tracing.carried[arc], shorter.tracing.carried[arc]);
    if (longer.tracing.limited[arc]) sum.tracing.limited[arc] = true;
  }
}

bool are_alike(const TimeSplit& a, const TimeSplit& b) {
  const auto is_close = [&](Duration TimeSplit::*term) {
    return std::abs((a.*term - b.*term) / b.total()) <= time_tolerance;
  };
  return b.steps > 0 &&
         std::abs(static_cast<double>(a.steps - b.steps)) <= steps_tolerance * static_cast<double>(b.steps) &&
         std::ranges::all_of(terms, is_close);
}

class ShortRuns {
 public:
  ShortRuns(const Study& study, Schedule schedule, Scale scale)
      : study_{study}, schedule_{std::move(schedule)}, scale_{scale}, repeats_{long_repeats(schedule_)} {}

  /// Gives nothing unless it comes out close to the `time` that is known. The critical path can change its course as
  /// runs get longer, so two estimates must agree as well.
  std::optional<Tracing> stretched_to(Duration time) const {
    if (repeats_.empty() || !schedule_.is_steady()) return std::nullopt;
    const int shortest = std::ranges::min_element(repeats_, {}, &RepeatLengths::value_type::second)->second;
    TimeSplit earlier;
    for (int rounds = fewest_rounds; least_gain * std::max(rounds, 2 * fewest_rounds) <= shortest; rounds *= 2) {
      TimedTracing whole = carried_on_from(rounds);
      TimeSplit& split = whole.tracing.split;
      if (!are_alike(std::exchange(earlier, split), split) || !agree(whole.time, time, time_tolerance)) continue;
      const double stretch = 1 + (time - whole.time) * schedule_.call.overlapping / split.total();
      for (Duration TimeSplit::*term : terms) split.*term = split.*term * stretch;
      return std::move(whole.tracing);
    }
    return std::nullopt;
  }

 private:
  /// From a run with all repeats that short, and for each repeat one in which it is twice as long.
  TimedTracing carried_on_from(int rounds) const {
    RepeatLengths all_short = repeats_;
    for (auto& [repeat, length] : all_short) length = rounds;
    std::vector<RepeatLengths> lengths{all_short};
    for (const auto& [repeat, length] : repeats_) lengths.emplace_back(all_short)[repeat] = 2 * rounds;
    std::vector<TimedTracing> runs(lengths.size());
    in_parallel(runs.size(), [&](std::size_t index) { runs[index] = follow(lengths[index]); });

    TimedTracing whole = runs.front();
    for (std::size_t index = 1; const auto& [repeat, length] : repeats_)
      add_difference(whole, runs[index++], runs.front(), static_cast<double>(length - rounds) / rounds);
    return whole;
  }

  TimedTracing follow(const RepeatLengths& lengths) const {
    const SimulationOptions& options = study_.request().options;
    Tracer tracer{study_.network()};
    const Engine engine{study_.network(), with_lengths(schedule_, lengths), options.for_engine(&tracer)};
    if (options.progress != nullptr) options.progress->announce(engine.work(scale_));
    const Duration time = engine.run(scale_).value().time;
    return {time, tracing_of(tracer)};
  }

  const Study& study_;
  Schedule schedule_;
  Scale scale_;
  RepeatLengths repeats_;
};

std::optional<TracedRun> from_short_runs(const Network& network, const RunRequest& request, const Result& baseline) {
  const Study study{network, request};
  const Field field = field_of(study, request.algorithm);
  const ShortRuns runs{study,
                       field.contenders.front()->plan(baseline.size).per_byte,
                       {study.data_in(baseline.size).value(), baseline.chunks}};
  std::optional<Tracing> tracing = runs.stretched_to(baseline.time);
  if (!tracing) return std::nullopt;
  TracedRun run{baseline, study.library_log(), std::move(*tracing)};
  if (std::ranges::count(baseline.shortcuts, "extrapolation") == 0) run.result.shortcuts.emplace_back("extrapolation");
  return run;
}

}  // namespace

TracedRun trace_run(const Network& network, RunRequest request, const Result& baseline) {
  request.algorithm = baseline.algorithm;
  if (!baseline.shortcuts.empty() && baseline.transfers > request.options.for_engine().most_transfers_insisted_on) {
    if (std::optional<TracedRun> run = from_short_runs(network, request, baseline)) return std::move(*run);
  }
  Tracer tracer{network};
  Observation observation = observe(network, request, baseline.size, tracer);
  return {std::move(observation.result), std::move(observation.library_log), tracing_of(tracer)};
}

}  // namespace collsim
