#include "sim/engine/shortcuts/lockstep.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "sim/core/threads.h"
#include "sim/engine/shortcuts/step_loads.h"
#include "sim/topology/faults.h"

namespace collsim {
namespace {

constexpr double tolerance = 0.004;
constexpr std::size_t members_a_task = 256;

using Counters = tbb::enumerable_thread_specific<LoadCounter>;

bool is_plain_sequence(const Program& program, std::size_t steps) {
  if (program.lanes.size() != 1 || program.lanes.front().members.size() != program.members ||
      program.steps.size() != steps)
    return false;
  for (std::int32_t index = 0; index < std::ssize(program.steps); ++index) {
    const Program::Step& step = program.steps[index];
    if (step.rounds != 1 || step.sends.size() != 1 || program.sends[index].in_switches) return false;
    const auto waits = step.waits.of(program.waits);
    if (std::ranges::any_of(waits, &Program::Wait::keeps_pace)) return false;
    const bool follows_reduction = index > 0 && program.sends[index - 1].action == Action::reduce;
    if (follows_reduction && std::ranges::count(waits, index - 1, &Program::Wait::send) == 0) return false;
  }
  return true;
}

/// For each part, its members with those of one gateway together.
std::vector<std::vector<int>> by_gateway(const Schedule& schedule, const Gateways& gateways) {
  std::vector<std::vector<int>> orders;
  for (const Part& part : schedule.parts) {
    std::vector<int>& members = orders.emplace_back(part.program->members);
    std::iota(members.begin(), members.end(), 0);
    std::ranges::stable_sort(members, {}, [&](int member) { return gateways.gateway(part.channel.ranks[member]); });
  }
  return orders;
}

std::optional<StepLoads> count_step(const std::vector<std::vector<int>>& members, std::int32_t step, Counters& counters,
                                    const Reporter& report) {
  std::atomic<bool> is_simple = true;
  for (std::int32_t part = 0; part < std::ssize(members); ++part) {
    const std::span<const int> all = members[part];
    in_parallel((all.size() + members_a_task - 1) / members_a_task, [&](std::size_t task) {
      const std::size_t first = task * members_a_task;
      const std::span<const int> some = all.subspan(first, std::min(members_a_task, all.size() - first));
      LoadCounter& counter = counters.local();
      const std::int64_t before = counter.transfers();
      if (is_simple && !counter.add(part, step, some)) is_simple = false;
      if (report) report(counter.transfers() - before);
    });
  }
  StepLoads loads;
  for (LoadCounter& counter : counters) is_simple = loads.merge(counter.take()) && is_simple;
  return is_simple ? std::optional{std::move(loads)} : std::nullopt;
}

/// Works out the limits of one step from its loads. A class is the transfers of one latency.
class StepReader {
 public:
  StepReader(const StepLoads& loads, std::span<const Bandwidth> capacities, ResourceId arcs)
      : loads_{loads}, capacities_{capacities}, arcs_{arcs} {
    for (const auto& [latency, kind] : loads.classes) {
      lines_.push_back({latency});
      classes_.push_back(&kind);
    }
  }

  Lockstep::StepLimits limits() const {
    Lockstep::StepLimits limits{lines_, lines_, lines_};
    for (ResourceId arc = 0; arc < arcs_; ++arc) add_arc(arc, limits);
    for (int kind = last_class() - 1; kind >= 0; --kind)
      limits.latest_by_class[kind].draining += limits.latest_by_class[kind + 1].draining;
    limits.earliest_of_last_class = earliest_of(last_class());
    for (int kind = 0; kind <= last_class() && !loads_.has_idle_lane; ++kind) {
      if (classes_[kind]->is_a_lanes_last)
        limits.earliest_by_lane.push_back(kind == last_class() ? limits.earliest_of_last_class : earliest_of(kind));
    }
    limits.least_reducing = std::ssize(capacities_) > arcs_ ? Duration::infinite() : Duration{};
    for (ResourceId reducer = arcs_; reducer < std::ssize(capacities_); ++reducer) {
      const Duration reducing = load_between(0, last_class(), reducer);
      limits.most_reducing = std::max(limits.most_reducing, reducing);
      if (reducing > Duration{}) limits.least_reducing = std::min(limits.least_reducing, load(last_class(), reducer));
    }
    limits.least_reducing = std::min(limits.least_reducing, limits.most_reducing);
    return limits;
  }

 private:
  int last_class() const { return static_cast<int>(lines_.size()) - 1; }
  Duration load(int kind, ResourceId resource) const {
    return *loads_.size * (static_cast<double>(classes_[kind]->weights[resource]) / one_whole) / capacities_[resource];
  }
  Duration load_between(int first, int last, ResourceId resource) const {
    Duration sum;
    for (int kind = first; kind <= last; ++kind) sum += load(kind, resource);
    return sum;
  }

  void add_arc(ResourceId arc, Lockstep::StepLimits& limits) const {
    const auto raise = [](Delay& line, Duration draining) { line.draining = std::max(line.draining, draining); };
    std::optional<int> longest;
    Duration sum;
    for (int kind = last_class(); kind >= 0; --kind) {
      if (classes_[kind]->weights[arc] == 0) continue;
      longest = longest.value_or(kind);
      sum += load(kind, arc);
      raise(limits.latest_by_class[kind], load(kind, arc));
      raise(limits.earliest_by_link[kind], sum);
    }
    if (longest) raise(limits.latest_by_link[*longest], sum);
  }

  /// Every transfer of a class crosses one of the arcs that have a given place. It ends no sooner than the transfers
  /// that start before it there, so it lasts as long as the arc needs for all that start with any of those.
  std::vector<Delay> earliest_of(int kind) const {
    const LatencyClass& transfers = *classes_[kind];
    std::vector<Delay> lines;
    for (int from = 0; from <= kind; ++from) {
      std::vector<Duration> least_busy(transfers.places_of_all, Duration::infinite());
      for (ResourceId arc = 0; arc < arcs_; ++arc) {
        for (unsigned places = transfers.places[arc] & ((1U << transfers.places_of_all) - 1); places != 0;
             places &= places - 1) {
          Duration& least = least_busy[std::countr_zero(places)];
          least = std::min(least, load_between(from, kind, arc));
        }
      }
      lines.push_back({lines_[from].latency, std::ranges::max(least_busy)});
    }
    return lines;
  }

  const StepLoads& loads_;
  std::span<const Bandwidth> capacities_;
  ResourceId arcs_;
  std::vector<Delay> lines_;
  std::vector<const LatencyClass*> classes_;
};

Duration highest(const std::vector<Delay>& lines, double factor) {
  Duration time;
  for (const Delay& line : lines) time = std::max(time, line.at(factor));
  return time;
}

Duration lowest(const std::vector<std::vector<Delay>>& limits, double factor) {
  Duration time = limits.empty() ? Duration{} : Duration::infinite();
  for (const std::vector<Delay>& lines : limits) time = std::min(time, highest(lines, factor));
  return time;
}

}  // namespace

std::optional<Lockstep> Lockstep::of(const Network& network, const Schedule& schedule, Seed seed,
                                     const Reporter& report) {
  const std::size_t steps = schedule.parts.front().program->steps.size();
  const auto is_plain = [&](const Part& part) { return is_plain_sequence(*part.program, steps); };
  if (network.topology().routing == Routing::adaptive || has_late_ranks(network.topology()) ||
      !std::ranges::all_of(schedule.parts, is_plain))
    return std::nullopt;

  // The caller may hold a lock, so a waiting thread must not pick up other work that needs it.
  std::optional<Lockstep> whole;
  in_isolation([&] {
    const Gateways gateways{network, schedule.groups()};
    const std::vector<std::vector<int>> members = by_gateway(schedule, gateways);
    Counters counters{std::cref(network), std::cref(schedule), std::cref(gateways), seed};
    Lockstep lockstep;
    for (std::int32_t step = 0; step < static_cast<std::int32_t>(steps); ++step) {
      const std::optional<StepLoads> loads = count_step(members, step, counters, report);
      if (!loads) return;
      if (loads->transfers == 0) continue;
      lockstep.transfers_ += loads->transfers;
      lockstep.steps_.push_back(
          StepReader{*loads, counters.local().capacities(), static_cast<ResourceId>(network.arcs().size())}.limits());
    }
    whole = std::move(lockstep);
  });
  return whole;
}

std::optional<Outcome> Lockstep::at(double factor) const {
  Duration time;
  Duration doubt;
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const StepLimits& step = steps_[index];
    const std::size_t steps_left = steps_.size() - index;
    const Duration latest = std::min(highest(step.latest_by_link, factor), highest(step.latest_by_class, factor)) +
                            step.most_reducing * factor;
    const Duration all_reduced = highest(step.earliest_of_last_class, factor) + step.least_reducing * factor;
    const Duration earliest =
        steps_left == 1 ? std::max(highest(step.earliest_by_link, factor), all_reduced)
                        : std::min(lowest(step.earliest_by_lane, factor) + step.least_reducing * factor, all_reduced);
    time += latest;
    // Lanes that get ahead can be in the others' way again in each later step.
    doubt += (latest - earliest) * static_cast<double>(steps_left);
  }
  return doubt <= time * tolerance ? std::optional{Outcome{time, transfers_}} : std::nullopt;
}

}  // namespace collsim
