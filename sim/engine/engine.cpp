#include "sim/engine/engine.h"

namespace collsim {

Engine::Engine(const Network& network, Schedule schedule, SimulationSettings settings)
    : network_{network}, schedule_{std::move(schedule)}, settings_{settings}, census_{census_of(schedule_)} {}

std::optional<Outcome> Engine::run(Scale scale, Budget budget) const {
  if (work(scale) > budget.transfers || census_.most_in_flight > budget.in_flight) return std::nullopt;
  return simulate_every_event(network_, schedule_.scaled(scale.factor, scale.chunks), settings_);
}

}  // namespace collsim
