#include "sim/engine/engine.h"

#include "sim/cost/network_pricer.h"

namespace collsim {

Engine::Engine(const Network& network, Schedule schedule, EngineSettings settings)
    : network_{network}, schedule_{std::move(schedule)}, settings_{settings}, census_{census_of(schedule_)} {}

std::optional<Outcome> Engine::run(Scale scale, Budget budget) const {
  if (work(scale) > budget.transfers || census_.most_in_flight > budget.in_flight) return std::nullopt;
  NetworkPricer pricer{network_, schedule_, settings_.seed};
  return simulate_every_event(schedule_.scaled(scale.factor, scale.chunks), pricer,
                              {settings_.progress, settings_.observer});
}

}  // namespace collsim
