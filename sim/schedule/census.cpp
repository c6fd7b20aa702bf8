#include "sim/schedule/census.h"

#include <algorithm>

namespace collsim {
namespace {

/// Where the number of peers changes from round to round, the first round stands for all.
Census census_of(const Program& program, const Program::Lane& lane) {
  Census census;
  for (const Program::Step& step : lane.steps.of(program.steps)) {
    std::int64_t width = 0;
    for (const Program::Send& send : step.sends.of(program.sends)) {
      // In the switches, all the transfers of one root are one flow.
      const Expr& count = send.branches().count;
      const bool is_same_for_all = !count.uses(Symbol::self);
      const int samples = is_same_for_all ? 1 : lane.members.size();
      for (int member = lane.members.first; member < lane.members.first + samples; ++member) {
        const std::int64_t peers = count.evaluate({.self = member});
        width += (send.in_switches ? std::min<std::int64_t>(peers, 1) : peers) * (lane.members.size() / samples);
      }
    }
    census.transfers += width * step.rounds;
    census.distinct += width;
    census.most_in_flight = std::max(census.most_in_flight, width);
  }
  return census;
}

}  // namespace

Census census_of(const Schedule& schedule) {
  Census total;
  for (const Part& part : schedule.parts) {
    for (const Program::Lane& lane : part.program->lanes) {
      const Census census = census_of(*part.program, lane);
      total.transfers += census.transfers * part.chunks;
      total.distinct += census.distinct;
      total.most_in_flight += census.most_in_flight;
    }
  }
  return total;
}

}  // namespace collsim
