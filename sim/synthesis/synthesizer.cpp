#include "sim/synthesis/synthesizer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>

#include <fmt/core.h>

#include "sim/synthesis/drafts.h"
#include "sim/synthesis/rounding.h"
#include "sim/synthesis/staggering.h"

namespace collsim {

using namespace synthesis;

namespace {

constexpr int most_hops = 65'536;
/// A pipeline with more would take the engine more than a moment. Flows that share links are the more work.
constexpr double most_transfers_alone = 300'000;
constexpr double most_transfers_sharing = 100'000;
constexpr double light_crowding = 16;
/// Each doubling of the crowd beyond that is expected to lose this share of the bandwidth.
constexpr double loss_to_crowding = 0.04;
/// A schedule must promise to be faster by this share if it is twice as large, and again for 2 million more crossings.
constexpr double thrift = 0.0005;
/// Where there is next to no latency, the model would have ever finer slots pay. No real transfer does.
constexpr Bytes least_slot = 256_B;
/// Rounding to a plain plan may leave its busiest link this much busier than the least, if that saves slots.
constexpr double rounding_allowance = 0.01;
/// A plain plan whose busiest link is this near the bound is preferred, unless it is slower by more than this share.
constexpr double near_the_bound = 0.03;
constexpr double worth_nearing_the_bound = 0.1;

/// A design, with its forecast for any size.
struct Offer {
  ScheduleDesign design;
  int steps = 0;
  Duration latency;
  Duration draining;  ///< Of one byte.
  std::int64_t transfers = 0;
  std::int64_t crossings = 0;
  double crowding = 1;  ///< The flows that share a link.

  /// Each flow that ends changes the rates of those that it shared with, and so of those that they share with.
  double effort() const {
    return static_cast<double>(transfers) * std::pow(std::max(crowding / light_crowding, 1.0), 1.5);
  }
};

int second_chunks(const ScheduleDesign& design) { return design.chunks + 1 + design.chunks / 8; }

Offer offer_of(const Forecast& forecast, const ScheduleDesign& design, Duration draining) {
  const int chunks = design.chunks;
  const int copies = design.is_doubled ? 2 : 1;
  return {design,
          forecast.steps(chunks),
          forecast.latency(chunks),
          draining,
          forecast.transfers(chunks) * copies * (design.evens_flows ? 3 : 1),
          forecast.crossings(chunks) * copies,
          forecast.crowding() * copies * (design.evens_flows ? 2 : 1)};
}

double bulk_of(const Offer& offer) {
  const auto crossings = static_cast<double>(offer.crossings);
  return std::log2(static_cast<double>(offer.transfers) * crossings) / 2 + crossings / 2e6;
}

void add_offers(const Draft& draft, int index, std::vector<Offer>& offers) {
  const Forecast& forecast = draft.forecast;
  offers.push_back(offer_of(forecast, {index}, forecast.draining(1)));
  const double most_transfers = forecast.crowding() > 1 ? most_transfers_sharing : most_transfers_alone;
  const auto is_affordable = [&](const Offer& offer) {
    return offer.effort() <= most_transfers && offer.crossings <= most_crossings;
  };
  for (int chunks = 1; draft.may_be_cut && is_affordable(offer_of(forecast, {index, chunks}, {}));
       chunks += (chunks + 1) / 2) {
    const Duration draining = forecast.draining(chunks);
    for (const ScheduleDesign& design :
         {ScheduleDesign{index, chunks, false, false}, ScheduleDesign{index, chunks, true, false},
          ScheduleDesign{index, chunks, false, true}, ScheduleDesign{index, chunks, true, true}}) {
      const Offer offer = offer_of(forecast, design, draining);
      const bool is_new = design != ScheduleDesign{index} && (!design.evens_flows || forecast.crowding() > 1);
      if (is_new && is_affordable(offer)) offers.push_back(offer);
    }
  }
}

}  // namespace

class Synthesizer::Drafts {
 public:
  Drafts(const Job& job, Collective collective, Duration bound, Seed seed)
      : blocks{block_count(collective, job.size())},
        bound_for_a_byte{bound},
        ranks{job.from_root()},
        hops{job.network, ranks, seed, most_hops},
        all{drafts_for(hops, collective, bound)} {
    for (int index = 0; index < std::ssize(all); ++index) add_offers(all[index], index, offers);
  }

  bool is_too_fine(const ScheduleDesign& design, Bytes size) const {
    const int slots = all[design.draft].slots_a_block * (design.is_doubled ? 2 * second_chunks(design) : design.chunks);
    return slots > 1 && size / blocks / slots < least_slot;
  }

  Duration guess(const Offer& offer, Bytes size, Duration overhead) const {
    const Forecast& forecast = all[offer.design.draft].forecast;
    const Duration waiting = offer.latency + overhead * offer.steps;
    const Duration draining = offer.draining * size.value() *
                              (1 + loss_to_crowding * std::log2(std::max(forecast.crowding() / light_crowding, 1.0)));
    if (!offer.design.is_doubled) return waiting + draining;
    // Each pipeline hides the other's latency, as far as its own half of the data lasts, and but for the first chunk's.
    return std::max(waiting + draining * 0.6,
                    forecast.latency(2) + overhead * forecast.steps(2) + waiting / 10 + draining);
  }

  Plan plan(int draft, int chunks, bool evens_flows) const {
    const auto program = std::make_shared<const Program>(staggered(hops, all[draft].timetable(), chunks, evens_flows));
    return {{{Part{program, {ranks}, 1_B}}}};
  }

  int blocks;
  Duration bound_for_a_byte;
  std::vector<Rank> ranks;
  Hops hops;
  std::vector<Draft> all;
  std::vector<Offer> offers;
};

bool can_synthesize(Collective collective) {
  using enum Collective;
  return has_sums(collective) || collective == all_gather || collective == broadcast || collective == all_to_all;
}

void Synthesizer::check(const Job& job, Collective collective) {
  if (!can_synthesize(collective))
    throw DoesNotApply{"it is for all-reduce, all-gather, reduce-scatter, broadcast, reduce and all-to-all"};
  if (job.matrix != nullptr) throw DoesNotApply{"it needs blocks of equal size"};
  if (job.size() < 2) throw DoesNotApply{"it needs at least 2 ranks"};
  if (job.size() > most_ranks_synthesized)
    throw DoesNotApply{fmt::format("it handles up to {} ranks, and there are {}", most_ranks_synthesized, job.size())};
}

Synthesizer::Synthesizer(const Job& job, Collective collective, Duration bound, Seed seed) {
  check(job, collective);
  drafts_ = std::make_unique<const Drafts>(job, collective, bound, seed);
}

Synthesizer::~Synthesizer() = default;

std::vector<Candidate> Synthesizer::candidates(Bytes size, Duration overhead) const {
  // A guess ranks the offers of one kind well, but can't see how flows will share. So each kind sends its best.
  using Ranked = std::pair<Duration, Candidate>;
  std::map<std::tuple<int, bool, bool>, Ranked> best_of_kind;
  for (const Offer& offer : drafts_->offers) {
    const ScheduleDesign& design = offer.design;
    if (drafts_->is_too_fine(design, size)) continue;
    const Duration guess = drafts_->guess(offer, size, overhead);
    const Ranked ranked{guess * (1 + thrift * bulk_of(offer)), {design, guess, offer.effort()}};
    const std::tuple kind{drafts_->all[design.draft].family, design.is_doubled, design.evens_flows};
    Ranked& best = best_of_kind.try_emplace(kind, ranked).first->second;
    if (ranked.first < best.first) best = ranked;
  }
  std::multimap<Duration, Candidate> in_order;
  for (const auto& [kind, ranked] : best_of_kind) in_order.insert(ranked);
  std::vector<Candidate> candidates;
  for (const auto& [rank, candidate] : in_order) candidates.push_back(candidate);
  return candidates;
}

Plan Synthesizer::plan(const ScheduleDesign& design) const {
  const auto in = [&](int chunks) { return drafts_->plan(design.draft, chunks, design.evens_flows); };
  // With more chunks, the second pipeline has shorter steps, and so falls out of step with the first.
  return design.is_doubled ? side_by_side({in(design.chunks), in(second_chunks(design))}) : in(design.chunks);
}

std::string Synthesizer::describe(const ScheduleDesign& design) const {
  const Draft& draft = drafts_->all[design.draft];
  const int steps = draft.forecast.steps(design.is_doubled ? second_chunks(design) : design.chunks);
  std::string text = draft.name;
  if (design.is_doubled) {
    text += fmt::format(", as two pipelines of {} and {} chunks", design.chunks, second_chunks(design));
  } else if (design.chunks > 1) {
    text += fmt::format(", as a pipeline of {} chunks", design.chunks);
  }
  return text + fmt::format(", in {} step{}", steps, steps == 1 ? "" : "s");
}

ScheduleDesign Synthesizer::plain_design(Bytes size, Duration overhead) const {
  const std::vector<Draft>& drafts = drafts_->all;
  // The runtime's pipeline is taken to hide all but the first chunk's latency.
  std::vector<Duration> times(drafts.size(), Duration::infinite());
  for (int index = 0; index < std::ssize(drafts); ++index) {
    const Forecast& forecast = drafts[index].forecast;
    if (is_power_of_two(drafts[index].slots_a_block) && !drafts_->is_too_fine({index}, size))
      times[index] = forecast.latency(1) + overhead * forecast.steps(1) + forecast.busiest() * size.value();
  }
  std::vector<Duration> if_near = times;
  for (std::size_t index = 0; index < drafts.size(); ++index) {
    if (drafts[index].forecast.busiest() > drafts_->bound_for_a_byte * (1 + near_the_bound))
      if_near[index] = Duration::infinite();
  }
  if (std::ranges::min(if_near) <= std::ranges::min(times) * (1 + worth_nearing_the_bound)) times = if_near;

  const Duration enough = std::ranges::min(times) * (1 + rounding_allowance);
  std::optional<int> smallest;
  for (int index = 0; index < std::ssize(drafts); ++index) {
    if (times[index] > enough) continue;
    if (!smallest || drafts[index].forecast.crossings(1) < drafts[*smallest].forecast.crossings(1)) smallest = index;
  }
  return {.draft = *smallest};
}

LinkLoad Synthesizer::busiest_link(const ScheduleDesign& design) const {
  const Draft& draft = drafts_->all[design.draft];
  return {draft.forecast.busiest(), draft.unrounded.value_or(draft.forecast.busiest())};
}

}  // namespace collsim
