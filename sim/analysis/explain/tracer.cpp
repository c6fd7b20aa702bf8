#include "sim/analysis/explain/tracer.h"

#include <algorithm>
#include <utility>

#include "sim/cost/network_pricer.h"

namespace collsim {
namespace {

/// A share of the time that is only the rounding of a long sum.
constexpr double rounding = 1e-9;

}  // namespace

Tracer::Tracer(const ArcGraph& graph)
    : arcs_{graph.arcs()}, carried_(arcs_.size()), limited_(arcs_.size(), true), step_load_(arcs_.size()) {}

/// A send counts once, whether the path goes through its hop or only through a library's stage before that. Each
/// further hop counts again.
Tracer::Chain Tracer::extended(Chain chain, const Launch& launch) const {
  const Journey& journey = launch.journey;
  const std::array transfer{journey.part, journey.send, journey.sender, journey.receiver, launch.turn};
  const bool is_hop =
      std::ranges::any_of(launch.arcs, [&](const Use& use) { return use.resource < std::ssize(arcs_); });
  const bool is_new = std::exchange(chain.last_transfer, transfer) != transfer;
  const bool counts = is_new ? is_hop || journey.sender != journey.receiver : is_hop && !chain.has_counted_hop_ahead;
  chain.has_counted_hop_ahead = !is_hop && (is_new ? counts : chain.has_counted_hop_ahead);
  chain.so_far.steps += counts ? 1 : 0;
  chain.so_far.alpha += launch.latency;
  return chain;
}

void Tracer::launched(const Launch& launch) {
  if (launch.flow >= std::ssize(flows_)) flows_.resize(launch.flow + 1);
  Flow& flow = flows_[launch.flow];
  const Chain before = launch.cause ? just_drained_[*launch.cause] : Chain{};
  flow = {.chain = extended(before, launch),
          .starts_draining = launch.time + launch.latency,
          .is_reduction = launch.arcs.empty()};
  if (flow.is_reduction) return;

  if (std::exchange(step_, launch.step) != launch.step) close_step();
  step_flows_.push_back(launch.flow);
  for (const auto [arc, weight] : launch.arcs) {
    if (arc >= std::ssize(arcs_)) {
      flow.copying_alone = std::max(flow.copying_alone, launch.size * weight / worker_capacity);
      continue;
    }
    if (step_load_[arc] == Bytes{}) step_arcs_.push_back(arc);
    step_load_[arc] += launch.size * weight;
  }
}

void Tracer::close_step() {
  Duration alone;
  for (const ArcId arc : step_arcs_) {
    const Bytes load = std::exchange(step_load_[arc], {});
    alone = std::max(alone, load / arcs_[arc].capacity);
    carried_[arc] += load;
  }
  for (const FlowId flow : step_flows_) flows_[flow].step_alone = alone;
  step_arcs_.clear();
  step_flows_.clear();
}

void Tracer::diverted(Bytes left, std::span<const Use> planned, std::span<const Use> instead) {
  close_step();
  for (const auto [arc, weight] : planned) {
    if (arc < std::ssize(arcs_)) carried_[arc] = std::max(carried_[arc] - left * weight, Bytes{});
  }
  for (const auto [arc, weight] : instead) {
    if (arc < std::ssize(arcs_)) carried_[arc] += left * weight;
  }
}

void Tracer::never_limited(std::span<const ResourceId> resources) {
  for (const ResourceId resource : resources) {
    if (resource < std::ssize(arcs_)) limited_[resource] = false;
  }
}

void Tracer::drained(Duration time, std::span<const FlowId> flows) {
  close_step();
  now_ = time;
  just_drained_.clear();
  for (const FlowId id : flows) {
    const Flow& flow = flows_[id];
    const Duration took = std::max(Duration{}, time - flow.starts_draining);
    TimeSplit& split = just_drained_.emplace_back(flow.chain).so_far;
    if (flow.is_reduction) {
      split.gamma += took;
    } else {
      split.beta += std::min(took, flow.step_alone);
      split.gamma += std::max(std::min(took, flow.copying_alone) - flow.step_alone, Duration{});
    }
  }
}

TimeSplit Tracer::split() const {
  if (just_drained_.empty()) return {};
  TimeSplit split = just_drained_.front().so_far;
  if (const Duration rest = now_ - split.total(); rest > now_ * rounding) split.waiting = rest;
  return split;
}

}  // namespace collsim
