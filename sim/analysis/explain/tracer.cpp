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

void Tracer::launched(const Launch& launch) {
  if (launch.flow >= std::ssize(flows_)) flows_.resize(launch.flow + 1);
  Flow& flow = flows_[launch.flow];
  flow = {.so_far = launch.cause ? just_drained_[*launch.cause] : TimeSplit{},
          .starts_draining = launch.time + launch.latency,
          .is_reduction = launch.arcs.empty()};
  flow.so_far.alpha += launch.latency;
  if (flow.is_reduction) return;

  const auto is_arc = [&](const Use& use) { return use.resource < std::ssize(arcs_); };
  flow.so_far.steps += std::ranges::any_of(launch.arcs, is_arc) ? 1 : 0;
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
    TimeSplit& split = just_drained_.emplace_back(flow.so_far);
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
  TimeSplit split = just_drained_.front();
  if (const Duration rest = now_ - split.total(); rest > now_ * rounding) split.waiting = rest;
  return split;
}

}  // namespace collsim
