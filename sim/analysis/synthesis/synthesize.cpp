#include "sim/analysis/synthesis/synthesize.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/synthesis/synthesized.h"
#include "sim/core/threads.h"
#include "sim/schedule/verifier/verifier.h"

namespace collsim {
namespace {

using Winner = Synthesized::Winner;

void prove(const Plan& plan, Collective collective) {
  if (const std::optional<Flaw> flaw = verify(plan.per_byte, collective))
    throw std::logic_error{fmt::format("a synthesized schedule is wrong: {}", flaw->cause)};
}

std::string describe(const Synthesized& synthesized, const Winner& winner) {
  if (!winner.designs.empty()) return synthesized.synthesizer().describe(winner.designs.front());
  const Result& result = winner.result;
  return fmt::format("{} {}", result.is_librarys ? result.library + "'s own" : "the built-in", result.algorithm);
}

bool fits_in_a_file(const Result& result) { return !result.is_librarys && !result.in_switches; }

KeptSchedule kept_of(const Study& study, Plan plan, std::string description, Bytes size) {
  return {{.name = std::string{synthesized_name},
           .collective = study.request().collective,
           .schedule = std::move(plan.per_byte),
           .stages = plan.stages},
          std::move(description),
          size};
}

/// The file holds the plan without a library's costs.
KeptSchedule kept_in_our_format(const Study& study, const Synthesized& synthesized, Winner winner) {
  const Bytes size = winner.result.size;
  const Collective collective = study.request().collective;
  if (!fits_in_a_file(winner.result)) {
    winner = synthesized.race(size, fits_in_a_file);
    prove(winner.contender->plan(size), collective);
  }
  Plan plan = winner.designs.empty() ? algorithm_named(collective, winner.result.algorithm, {}).plan(study.job_of(0))
                                     : synthesized.synthesizer().plan(winner.designs.front());
  KeptSchedule kept = kept_of(study, std::move(plan), describe(synthesized, winner), size);
  kept.time = winner.result.time;
  return kept;
}

KeptSchedule kept_for_a_runtime(const Study& study, const Synthesized& synthesized, Bytes size) {
  const Synthesizer& synthesizer = synthesized.synthesizer();
  const ScheduleDesign design = synthesizer.plain_design(size, synthesized.overhead(size));
  Plan plan = synthesizer.plan(design);
  prove(plan, study.request().collective);
  KeptSchedule kept = kept_of(study, std::move(plan), synthesizer.describe(design), size);
  const LinkLoad load = synthesizer.busiest_link(design);
  kept.over_bound = std::max(load.rounded / synthesized.bound_for_a_byte() - 1, 0.0);
  kept.rounding_loss = std::max(load.rounded / load.unrounded - 1, 0.0);
  return kept;
}

std::unique_ptr<const Synthesized> synthesized_for(const Study& study) {
  try {
    return std::make_unique<const Synthesized>(study);
  } catch (const DoesNotApply& refusal) {
    throw InputError{
        fmt::format("synthesis does not apply here: {}; `collsim run` times the built-in algorithms", refusal.what())};
  }
}

}  // namespace

Synthesis synthesize(const Topology& topology, const RunRequest& request, KeptFor kept_for) {
  if (kept_for != KeptFor::nothing && request.participants.groups.size() > 1)
    throw InputError{{"--split"}, "a schedule file is for one group of ranks"};
  const Network network{topology};
  const Study study{network, request};
  const std::unique_ptr<const Synthesized> synthesized = synthesized_for(study);

  std::vector<Winner> winners(request.sizes.size());
  in_parallel(winners.size(), [&](std::size_t index) { winners[index] = synthesized->race(request.sizes[index]); });
  Synthesis synthesis;
  std::set<const Contender*> proven;
  for (const Winner& winner : winners) {
    // A library's own plan changes with the size.
    if (proven.insert(winner.contender).second || winner.result.is_librarys)
      prove(winner.contender->plan(winner.result.size), request.collective);
    synthesis.results.push_back({as_synthesized(winner.result), describe(*synthesized, winner)});
  }

  const Winner& largest = winners[std::ranges::max_element(request.sizes) - request.sizes.begin()];
  if (kept_for == KeptFor::our_format) synthesis.kept = kept_in_our_format(study, *synthesized, largest);
  if (kept_for == KeptFor::runtime) synthesis.kept = kept_for_a_runtime(study, *synthesized, largest.result.size);
  return synthesis;
}

}  // namespace collsim
