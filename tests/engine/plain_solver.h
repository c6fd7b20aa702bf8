// Max-min fair rates by textbook water filling, from scratch: slow, and plainly right.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/engine/fair_share.h"

namespace collsim {

/// Raises all rates together until a resource is full, stops the flows that use it, and goes on with the rest.
inline std::vector<Bandwidth> plain_fair_rates(std::vector<Bandwidth> spare,
                                               const std::vector<std::vector<Use>>& flows) {
  std::vector<Bandwidth> rates(flows.size());
  std::vector<bool> stopped(flows.size());
  while (std::ranges::count(stopped, false) > 0) {
    std::vector<double> weights(spare.size());
    for (std::size_t flow = 0; flow < flows.size(); ++flow) {
      for (const Use& use : flows[flow]) weights[use.resource] += stopped[flow] ? 0 : use.weight;
    }
    Bandwidth level = Bandwidth::infinite();
    ResourceId full = 0;
    for (ResourceId resource = 0; resource < std::ssize(spare); ++resource) {
      if (weights[resource] == 0 || spare[resource] / weights[resource] >= level) continue;
      level = spare[resource] / weights[resource];
      full = resource;
    }
    for (std::size_t flow = 0; flow < flows.size(); ++flow) {
      if (stopped[flow] || std::ranges::count(flows[flow], full, &Use::resource) == 0) continue;
      stopped[flow] = true;
      rates[flow] = level;
      for (const Use& use : flows[flow]) spare[use.resource] -= level * use.weight;
    }
  }
  return rates;
}

}  // namespace collsim
