#include "sim/analysis/check/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "sim/analysis/check/suspects.h"
#include "sim/analysis/fit/curve.h"
#include "sim/core/threads.h"

namespace collsim::checking {
namespace {

/// How hard to look. Every suspect is tried at a few sizes, and the best forms of the best causes at many.
struct Effort {
  std::size_t first_sizes;
  std::size_t final_sizes;
  std::size_t forms_of_a_cause;
  std::size_t runs;
  int strength_steps;
};

constexpr Effort for_small_jobs{5, 32, 2, 5, 4};
constexpr Effort for_large_jobs{3, 9, 1, 1, 2};
constexpr std::size_t most_leads = 5;
constexpr std::size_t fewest_leads = 3;  // If so many help at all.
/// A suspect's strength is found from so many of the smallest sizes, or of the largest.
constexpr int sizes_for_delay = 5;
constexpr int sizes_for_slowdown = 3;

/// A slowdown below this is no effect.
constexpr double least_effect = 1.02;
/// A cause must take away this share of the misfit to be named.
constexpr double least_gain = 0.1;
/// A suspect that is free to choose its strength fits noise a little better.
constexpr double cost_of_strength = 0.002;
/// Above this, even the best cause is no good account of the run.
constexpr double poor_misfit = 0.25;
/// Below this, only the noise of a rerun is left. A normal run gets no cause that fits it less well.
constexpr double close_misfit = 0.035;
/// A form that is this much further off than the best at first has no chance.
constexpr double hopeless_gap = 0.06;

/// An all-to-all's transfers grow as the square of its ranks.
bool is_large(const Trial& trial) {
  return trial.ranks() > (trial.request.collective == Collective::all_to_all ? 32 : 80);
}

/// Misfits that differ by less than the noise of a rerun, or by a small share of what neither explains.
bool is_tie(const Lead& a, const Lead& b) {
  return a.is_in_log == b.is_in_log &&
         std::abs(a.misfit - b.misfit) < std::max(0.01, 0.15 * std::min(a.misfit, b.misfit));
}

/// Sizes at which healthy sites agree say more.
double weight_of(const Result& expected) {
  return 1 / std::clamp(std::log(expected.likely->high / expected.likely->low) / 2, 0.1, 0.25);
}

/// Some sizes of one run.
class Probe {
 public:
  Probe(const CheckedRun& run, std::vector<int> places) : run_{&run}, places_{std::move(places)} {
    healthy_ = Curve{*run.trial.topology, run.trial.request, run.trial.measured}.estimate(places_);
  }

  const CheckedRun& run() const { return *run_; }
  std::span<const int> places() const { return places_; }

  /// Estimates are rough, but much less so over those for the healthy machine.
  std::vector<double> slowdowns(Topology topology, RunRequest request) const {
    std::vector<double> factors;
    for (const Duration time : Curve{std::move(topology), std::move(request), run_->trial.measured}.estimate(places_))
      factors.push_back(time / healthy_[factors.size()]);
    return factors;
  }

 private:
  const CheckedRun* run_;
  std::vector<int> places_;
  std::vector<Duration> healthy_;
};

double measured_slowdown(const CheckedRun& run, int place) {
  return run.trial.measured[place] / run.expected[place].time;
}

/// `slowdowns_at` gives those to set against the measured ones, for a probe.
template <typename Slowdowns>
double misfit_of(std::span<const Probe> probes, const Slowdowns& slowdowns_at) {
  double sum = 0;
  double weights = 0;
  for (const Probe& probe : probes) {
    const std::vector<double> slowdowns = slowdowns_at(probe);
    for (std::size_t point = 0; point < slowdowns.size(); ++point) {
      const int place = probe.places()[point];
      const double weight = weight_of(probe.run().expected[place]);
      sum += weight * std::abs(std::log(measured_slowdown(probe.run(), place) / slowdowns[point]));
      weights += weight;
    }
  }
  return sum / weights;
}

struct Candidate {
  const Suspect* suspect;
  double strength = 0;
  Lead lead{suspect->cause, "", std::numeric_limits<double>::infinity()};
};

class Diagnosis {
 public:
  Diagnosis(const Site& site, std::span<const CheckedRun> runs, const CheckedRun& worst)
      : site_{site},
        worst_{worst},
        is_large_{is_large(worst.trial)},
        effort_{is_large_ ? for_large_jobs : for_small_jobs},
        small_{worst, {(std::min(static_cast<int>(worst.expected.size()), sizes_for_delay) - 1) / 2}},
        largest_{worst, {static_cast<int>(worst.expected.size()) - 1}} {
    first_probes_.emplace_back(worst, telling_places(effort_.first_sizes));
    final_probes_.emplace_back(worst, telling_places(effort_.final_sizes));
    for (const CheckedRun& run : runs) {
      if (&run == &worst || final_probes_.size() == effort_.runs || run.trial.topology != worst.trial.topology ||
          run.trial.request.participants.groups != worst.trial.request.participants.groups)
        continue;
      final_probes_.emplace_back(run, evenly_spread(run.expected.size(), effort_.first_sizes));
    }
  }

  std::vector<Lead> leads() const {
    const std::vector<Suspect> suspects = suspects_for(worst_.trial, worst_.judgement.health, is_large_);
    std::vector<Candidate> candidates;
    candidates.reserve(suspects.size());
    for (const Suspect& suspect : suspects) candidates.push_back({&suspect});
    rank(candidates, [&](Candidate& candidate) {
      if (candidate.suspect->strength != Strength::none) find_strength(candidate);
      score(candidate, first_probes_);
    });
    keep_best(candidates, effort_.forms_of_a_cause, first_probes_);
    rank(candidates, [&](Candidate& candidate) { score(candidate, final_probes_); });
    keep_best(candidates, 1, final_probes_);

    std::vector<Lead> leads;
    for (const Candidate& candidate : candidates) {
      Lead& lead = leads.emplace_back(candidate.lead);
      for (const Candidate& other : candidates) {
        if (&other != &candidate && is_tie(lead, other.lead)) lead.ties.push_back(other.lead.cause);
      }
    }
    if (worst_.judgement.health == Health::normal) {
      const double most_misfit = std::min(close_misfit, 0.75 * healthy_misfit(final_probes_));
      if (leads.empty() || leads.front().misfit > most_misfit) return {};
    }
    if (leads.empty() || (leads.front().misfit > poor_misfit && !leads.front().is_in_log))
      leads.push_back({Cause::unexplained,
                       "several things were different at once, or one that is not among the suspects",
                       healthy_misfit(final_probes_)});
    return leads;
  }

 private:
  /// A spread of sizes, with the middle one of those that are furthest from normal.
  std::vector<int> telling_places(std::size_t count) const {
    std::vector<int> places = evenly_spread(worst_.expected.size(), count);
    const int furthest = (worst_.judgement.first + worst_.judgement.last) / 2;
    const auto is_near = [&](int place) { return std::abs(place - furthest) <= (is_large_ ? 2 : 0); };
    if (std::ranges::none_of(places, is_near)) places.push_back(furthest);
    return places;
  }

  std::vector<double> slowdowns(Candidate& candidate, const Probe& probe) const {
    if (Progress* progress = site_.request.options.progress) progress->advance(0);
    const Trial& trial = probe.run().trial;
    std::vector<Setting> settings = trial.sizing;
    std::ranges::copy(candidate.suspect->settings, std::back_inserter(settings));
    Topology topology = candidate.suspect->settings.empty() ? *trial.topology : site_.reopen(settings);
    if (!candidate.suspect->settings.empty()) site_.add_faults(topology);
    RunRequest request = trial.request;
    candidate.lead.text = candidate.suspect->apply(candidate.strength, topology, request);
    return probe.slowdowns(std::move(topology), std::move(request));
  }

  /// Latency shows best at the smallest sizes, and bandwidth at the largest. Time is nearly linear in either, once the
  /// change is strong enough to matter, so a few secant steps suffice.
  void find_strength(Candidate& candidate) const {
    constexpr double strongest = 1e4;
    const bool is_delay = candidate.suspect->strength == Strength::delay;
    const auto count = static_cast<int>(worst_.expected.size());
    const int near_end = std::min(count, is_delay ? sizes_for_delay : sizes_for_slowdown);
    std::vector<double> measured;
    measured.reserve(near_end);
    for (int step = 0; step < near_end; ++step)
      measured.push_back(measured_slowdown(worst_, is_delay ? step : count - 1 - step));
    // The slowdown often still grows at the last size, so there the median is only a guard against a spike.
    const double median = median_of(measured);
    const double target = !is_delay && std::abs(measured.front() / median - 1) > 0.05 && measured.front() < 1.3 * median
                              ? measured.front()
                              : median;
    if (target < 1.03) return;

    std::pair<double, double> last{0, 1};
    candidate.strength = is_delay ? 5 : 2 * target - 1;
    for (int step = 0; step < effort_.strength_steps; ++step) {
      const double slowdown = slowdowns(candidate, is_delay ? small_ : largest_).front();
      if (std::abs(slowdown / target - 1) < 0.01) return;
      const double slope = (slowdown - last.second) / (candidate.strength - last.first);
      const bool has_effect = slowdown > least_effect && slope > 0;
      last = {candidate.strength, slowdown};
      const double next = has_effect ? last.first + (target - slowdown) / slope : 3 * last.first;
      candidate.strength = std::clamp(next, last.first / 10, std::min(last.first * (is_delay ? 100 : 4), strongest));
    }
  }

  void score(Candidate& candidate, std::span<const Probe> probes) const {
    const bool has_strength = candidate.suspect->strength != Strength::none;
    if (has_strength && candidate.strength == 0) return;
    bool has_effect = false;
    const auto slowdowns_at = [&](const Probe& probe) {
      std::vector<double> factors = slowdowns(candidate, probe);
      has_effect |= std::ranges::max(factors) > least_effect;
      return factors;
    };
    candidate.lead.misfit = misfit_of(probes, slowdowns_at) + (has_strength ? cost_of_strength : 0);
    // NCCL also logs the lack of what a machine never had, such as NVLS before Hopper.
    candidate.lead.is_in_log = has_effect && is_shown_by(worst_.trial.log, candidate.lead.cause);
  }

  template <typename Score>
  static void rank(std::vector<Candidate>& candidates, const Score& give_score) {
    in_parallel(candidates.size(), [&](std::size_t index) {
      Candidate& candidate = candidates[index];
      try {
        in_isolation([&] { give_score(candidate); });
      } catch (const InputError&) {
        // The topology lacks the parameter, or the job could not have run at all with this fault.
        candidate = {candidate.suspect};
      }
    });
    std::ranges::stable_sort(candidates, {}, [](const Candidate& one) {
      return std::pair{!one.lead.is_in_log, one.lead.misfit};
    });
  }

  static double healthy_misfit(std::span<const Probe> probes) {
    return misfit_of(probes, [](const Probe& probe) { return std::vector(probe.places().size(), 1.0); });
  }

  static void keep_best(std::vector<Candidate>& candidates, std::size_t forms, std::span<const Probe> probes) {
    const double most_misfit = (1 - least_gain) * healthy_misfit(probes);
    std::map<Cause, std::size_t> counts;
    std::vector<Candidate> best;
    for (const Candidate& candidate : candidates) {
      const Lead& lead = candidate.lead;
      const bool has_a_chance = lead.misfit < 1.3 * candidates.front().lead.misfit + hopeless_gap;
      const bool has_room =
          counts.contains(lead.cause) ? has_a_chance : counts.size() < (has_a_chance ? most_leads : fewest_leads);
      if ((lead.is_in_log || lead.misfit < most_misfit) && has_room && counts[lead.cause]++ < forms)
        best.push_back(candidate);
    }
    candidates = std::move(best);
  }

  const Site& site_;
  const CheckedRun& worst_;
  bool is_large_;
  Effort effort_;
  Probe small_;  // The middle one of those by which a delay is found.
  Probe largest_;
  std::vector<Probe> first_probes_;
  std::vector<Probe> final_probes_;
};

}  // namespace

std::vector<Lead> diagnose(const Site& site, std::span<const CheckedRun> runs, const CheckedRun& worst) {
  if (worst.judgement.health == Health::normal && is_large(worst.trial)) return {};  // Not worth the wait.
  return Diagnosis{site, runs, worst}.leads();
}

}  // namespace collsim::checking
