#include "sim/analysis/explain/trace.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/analysis/explain/tracer.h"
#include "sim/analysis/field.h"
#include "sim/analysis/observe.h"
#include "sim/core/threads.h"
#include "sim/engine/shortcuts/over_rounds.h"

namespace collsim {
namespace {

/// A few turns round the GPUs of a node.
constexpr int fewest_rounds = 32;
/// The trials must be a small part of the whole.
constexpr int least_gain = 8;
/// The split is then stretched to the baseline's time.
constexpr double time_tolerance = 0.01;

struct TimedTrace {
  Duration time;
  Trace trace;
};

Trace trace_of(const Tracer& tracer) { return {tracer.split(), tracer.carried(), tracer.limited()}; }

/// Adds `times` what the longer has more than the shorter.
void add_difference(TimedTrace& sum, const TimedTrace& longer, const TimedTrace& shorter, double times) {
  const auto carry_on = [&](auto& total, auto more, auto less) {
    total = std::max(total + (more - less) * times, decltype(more){});
  };
  carry_on(sum.time, longer.time, shorter.time);
  for (Duration TimeSplit::*term : {&TimeSplit::alpha, &TimeSplit::beta, &TimeSplit::gamma, &TimeSplit::waiting})
    carry_on(sum.trace.split.*term, longer.trace.split.*term, shorter.trace.split.*term);
  sum.trace.split.steps +=
      std::llround(static_cast<double>(longer.trace.split.steps - shorter.trace.split.steps) * times);
  for (std::size_t arc = 0; arc < sum.trace.carried.size(); ++arc) {
    carry_on(sum.trace.carried[arc], longer.trace.carried[arc], shorter.trace.carried[arc]);
    if (longer.trace.limited[arc]) sum.trace.limited[arc] = true;
  }
}

class ShortRuns {
 public:
  ShortRuns(const Study& study, Schedule schedule, Scale scale)
      : study_{study}, schedule_{std::move(schedule)}, scale_{scale}, repeats_{long_repeats(schedule_)} {}

  /// Gives nothing unless it comes out close to the `time` that is known.
  std::optional<Trace> stretched_to(Duration time) const {
    if (repeats_.empty() || !schedule_.is_steady()) return std::nullopt;
    const int shortest = std::ranges::min_element(repeats_, {}, &RepeatLengths::value_type::second)->second;
    for (int rounds = fewest_rounds; least_gain * rounds <= shortest; rounds *= 4) {
      TimedTrace whole = carried_on_from(rounds);
      if (!agree(whole.time, time, time_tolerance)) continue;
      TimeSplit& split = whole.trace.split;
      const double stretch = 1 + (time - whole.time) * schedule_.call.overlapping / split.total();
      for (Duration* term : {&split.alpha, &split.beta, &split.gamma, &split.waiting}) *term = *term * stretch;
      return std::move(whole.trace);
    }
    return std::nullopt;
  }

 private:
  /// From a run with all repeats that short, and for each repeat one in which it is twice as long.
  TimedTrace carried_on_from(int rounds) const {
    RepeatLengths all_short = repeats_;
    for (auto& [repeat, length] : all_short) length = rounds;
    std::vector<RepeatLengths> lengths{all_short};
    for (const auto& [repeat, length] : repeats_) lengths.emplace_back(all_short)[repeat] = 2 * rounds;
    std::vector<TimedTrace> runs(lengths.size());
    in_parallel(runs.size(), [&](std::size_t index) { runs[index] = follow(lengths[index]); });

    TimedTrace whole = runs.front();
    for (std::size_t index = 1; const auto& [repeat, length] : repeats_)
      add_difference(whole, runs[index++], runs.front(), static_cast<double>(length - rounds) / rounds);
    return whole;
  }

  TimedTrace follow(const RepeatLengths& lengths) const {
    const SimulationOptions& options = study_.request().options;
    Tracer tracer{study_.network()};
    const Engine engine{study_.network(), with_lengths(schedule_, lengths), options.for_engine(&tracer)};
    if (options.progress != nullptr) options.progress->announce(engine.work(scale_));
    const Duration time = engine.run(scale_).value().time;
    return {time, trace_of(tracer)};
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
  std::optional<Trace> trace = runs.stretched_to(baseline.time);
  if (!trace) return std::nullopt;
  TracedRun run{baseline, study.library_log(), std::move(*trace)};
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
  return {std::move(observation.result), std::move(observation.library_log), trace_of(tracer)};
}

}  // namespace collsim
