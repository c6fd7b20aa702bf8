#include "sim/routing/path_lattice.h"

#include <algorithm>
#include <limits>

namespace collsim {

void PathLattice::unfold(BestPaths& paths) {
  junction_numbers_.resize(graph_.device_count());
  junctions_.clear();
  branches_.clear();
  junction_at(paths.start(), paths.hops());
  for (std::size_t number = 0; junctions_[number].hops_left > 0; ++number) {
    const int hops_left = junctions_[number].hops_left;
    const std::span<const Hop> choices = paths.choices(junctions_[number].device, hops_left);
    junctions_[number].first_branch = static_cast<int>(branches_.size());
    junctions_[number].branch_count = static_cast<int>(choices.size());
    for (const Hop& hop : choices) branches_.push_back({hop.arc, junction_at(hop.to, hops_left - 1)});
  }
}

int PathLattice::junction_at(DeviceId device, int hops_left) {
  int& number = junction_numbers_[device];
  if (number >= std::ssize(junctions_) || junctions_[number].device != device ||
      junctions_[number].hops_left != hops_left) {
    number = static_cast<int>(junctions_.size());
    junctions_.push_back({.device = device, .hops_left = hops_left});
  }
  return number;
}

void PathLattice::spray(Path& path) {
  junctions_.front().fraction = 1;
  for (const Junction& junction : junctions_) {
    for (const Branch& branch : branches_of(junction)) {
      const double fraction = junction.fraction / junction.branch_count;
      Junction& next = junctions_[branch.to];
      next.fraction += fraction;
      next.latency = std::max(next.latency, junction.latency + graph_.arcs()[branch.arc].latency);
      path.shares.push_back({branch.arc, fraction});
    }
  }
  path.latency += junctions_.back().latency;
}

void PathLattice::take_least_busy(std::span<const std::int32_t> active_flows, unsigned& address, Path& path) {
  const auto load_by = [&](const Branch& branch) {
    const int flows = active_flows.empty() ? 0 : active_flows[branch.arc];
    return junctions_[branch.to].load + (flows == 0 ? 0 : flows / graph_.arcs()[branch.arc].nominal.value());
  };
  for (auto junction = junctions_.rbegin() + 1; junction != junctions_.rend(); ++junction) {
    junction->load = std::numeric_limits<double>::infinity();
    for (const Branch& branch : branches_of(*junction)) junction->load = std::min(junction->load, load_by(branch));
  }

  constexpr double rounding = 1 + 1e-12;
  for (const Junction* junction = &junctions_.front(); junction->hops_left > 0;) {
    const std::span<const Branch> branches = branches_of(*junction);
    std::size_t choice = address % branches.size();
    address /= branches.size();
    while (load_by(branches[choice]) > junction->load * rounding) choice = (choice + 1) % branches.size();
    path.shares.push_back({branches[choice].arc});
    path.latency += graph_.arcs()[branches[choice].arc].latency;
    junction = &junctions_[branches[choice].to];
  }
}

}  // namespace collsim
