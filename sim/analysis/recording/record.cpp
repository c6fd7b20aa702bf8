#include "sim/analysis/recording/record.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/analysis/field.h"

namespace collsim {
namespace {

/// A sprayed leg crosses hundreds of arcs.
constexpr std::int64_t most_arcs_recorded = 16 * most_legs_recorded;
constexpr Budget recording_budget{.in_flight = most_legs_recorded};

bool is_leg_of(const Launch& launch, const Recording::Transfer& transfer) {
  const auto key = [](const Journey& journey, std::int32_t turn) {
    return std::tuple{journey.part, journey.send, journey.sender, journey.receiver, journey.branch, turn};
  };
  return key(launch.journey, launch.turn) == key(transfer.journey, transfer.turn);
}

class Recorder final : public Observer {
 public:
  explicit Recorder(const ArcGraph& graph) { recording_.carried.resize(graph.arcs().size()); }

  /// `simulate` runs the engine with this as its observer, and says whether that was within the budget.
  template <typename Simulate>
  std::optional<Recording> take(const Simulate& simulate) {
    try {
      if (!simulate()) return std::nullopt;
      recording_.is_whole = true;
    } catch (const Full&) {
      recording_.is_whole = false;
    }
    for (std::optional<std::int32_t> leg = last_; leg; leg = recording_.legs[*leg].cause)
      recording_.transfers[recording_.legs[*leg].transfer].is_critical = true;
    recording_.schedule.parts.resize(foreground_.size());
    return std::move(recording_);
  }

  void began(const Schedule& schedule, IndexRange foreground) override {
    recording_.schedule = schedule;
    foreground_ = foreground;
  }

  void launched(const Launch& launch) override {
    Recording::Leg leg{.start = since_call(launch.time),
                       .starts_draining = since_call(launch.time + launch.latency),
                       .end = Duration::infinite()};
    if (launch.cause) leg.cause = just_drained_[*launch.cause];
    leg.transfer = transfer_of(launch, leg);
    recording_.transfers[leg.transfer].end = Duration::infinite();

    leg.arcs.first = static_cast<std::int32_t>(recording_.arcs.size());
    for (const auto [resource, weight] : launch.arcs) {
      if (resource >= std::ssize(recording_.carried)) continue;  // A library's worker, which is no link.
      recording_.arcs.push_back(resource);
      loads_.push_back(launch.size * weight);
    }
    leg.arcs.end = static_cast<std::int32_t>(recording_.arcs.size());

    if (launch.flow >= std::ssize(leg_of_flow_)) leg_of_flow_.resize(launch.flow + 1);
    leg_of_flow_[launch.flow] = static_cast<std::int32_t>(recording_.legs.size());
    recording_.legs.push_back(leg);
  }

  void diverted(Bytes left, std::span<const Use> planned, std::span<const Use> instead) override {
    if (instead.empty()) return;  // It never ends, and so is never counted.
    add_load(planned, Bytes{} - left);
    add_load(instead, left);
  }

  void drained(Duration time, std::span<const FlowId> flows) override {
    if (last_ && (std::ssize(recording_.legs) > most_legs_recorded || std::ssize(loads_) > most_arcs_recorded))
      throw Full{};
    recording_.end = since_call(time);
    just_drained_.clear();
    for (const FlowId flow : flows) {
      Recording::Leg& leg = recording_.legs[just_drained_.emplace_back(leg_of_flow_[flow])];
      leg.end = recording_.transfers[leg.transfer].end = recording_.end;
      for (std::int32_t at = leg.arcs.first; at < leg.arcs.end; ++at)
        recording_.carried[recording_.arcs[at]] += loads_[at];
    }
    const auto own = std::ranges::find_if(just_drained_, [&](std::int32_t leg) {
      return !recording_.transfers[recording_.legs[leg].transfer].is_background;
    });
    if (own != just_drained_.end()) last_ = *own;
  }

 private:
  struct Full {};

  Duration since_call(Duration time) const { return recording_.schedule.call.start + time; }

  void add_load(std::span<const Use> uses, Bytes size) {
    for (const auto [resource, weight] : uses) {
      if (resource < std::ssize(recording_.carried)) recording_.carried[resource] += size * weight;
    }
  }

  std::int32_t transfer_of(const Launch& launch, const Recording::Leg& leg) {
    if (leg.cause) {
      const std::int32_t earlier = recording_.legs[*leg.cause].transfer;
      if (is_leg_of(launch, recording_.transfers[earlier])) return earlier;
    }
    const Journey& journey = launch.journey;
    const Part& part = recording_.schedule.parts[journey.part];
    const Program::Send& send = part.program->sends[journey.send];
    recording_.transfers.push_back({.journey = journey,
                                    .turn = launch.turn,
                                    .from = part.channel.ranks[journey.sender],
                                    .to = part.channel.ranks[journey.receiver],
                                    .size = launch.size,
                                    .start = leg.start,
                                    .adds = send.action == Action::reduce,
                                    .in_switches = send.in_switches,
                                    .is_background = !foreground_.contains(journey.part)});
    return static_cast<std::int32_t>(recording_.transfers.size()) - 1;
  }

  Recording recording_;
  IndexRange foreground_;
  std::vector<Bytes> loads_;  // For each entry of the recording's arcs.
  std::vector<std::int32_t> leg_of_flow_;
  std::vector<std::int32_t> just_drained_;
  std::optional<std::int32_t> last_;  // The job's own leg that ended last.
};

}  // namespace

std::optional<Recording> record(const Network& network, const RunRequest& request, Bytes size) {
  Recorder recorder{network};
  const Study study{network, request};
  // A request's schedule file comes before the algorithm that it names.
  const Field field = field_of(study, request.algorithm, &recorder);
  const Contender& contender = *field.contenders.back();
  if (request.options.progress != nullptr) request.options.progress->announce(contender.work(size));
  std::optional<Recording> recording =
      recorder.take([&] { return contender.time(size, recording_budget).has_value(); });
  if (recording) {
    recording->algorithm = request.algorithm;
    recording->collective = request.collective;
    recording->size = size;
  }
  return recording;
}

std::optional<Recording> record(const Network& network, const Traffic& traffic, const SimulationOptions& options) {
  Recorder recorder{network};
  const Engine engine{network, schedule_of(traffic, working_ranks(network.topology())), options.for_engine(&recorder)};
  if (options.progress != nullptr) options.progress->announce(engine.work({}));
  std::optional<Recording> recording = recorder.take([&] { return engine.run({}, recording_budget).has_value(); });
  if (recording) {
    recording->algorithm = "traffic";
    for (const TrafficFlow& flow : traffic) recording->size += flow.size;
  }
  return recording;
}

}  // namespace collsim
