#include "sim/libraries/hccl/staging.h"

#include <algorithm>
#include <cmath>

#include "sim/schedule/pattern.h"

namespace collsim::hccl {

using enum Collective;
using symbols::self;

namespace {

void move_up(IndexRange& range) { range = {range.first + 1, range.end + 1}; }

/// Frees index 0 of the steps and of the sends.
void move_up(Program& program) {
  for (Program::Lane& lane : program.lanes) move_up(lane.steps);
  for (Program::Send& send : program.sends) ++send.step;
  for (Program::Wait& wait : program.waits) ++wait.send;
  for (Program::Step& step : program.steps) {
    move_up(step.sends);
    move_up(step.repeat);
  }
}

/// It has no payload, as it changes nothing that a slot holds.
Program::Send copy_on_chip(int members, const Expr& size, std::int32_t step) {
  const Pairing itself = swap_with(self);
  return {.to = itself.to, .from = itself.from, .receivers = {0, members}, .size = size, .step = step};
}

void prepend_copy(Program& program, const Expr& size) {
  move_up(program);
  program.sends.insert(program.sends.begin(), copy_on_chip(program.members, size, 0));
  program.steps.insert(program.steps.begin(), {.sends = {0, 1}, .repeat = {0, 1}});
  if (program.lanes.empty()) program.lanes.push_back({.members = {0, program.members}, .steps = {0, 1}});
  program.lanes.front().steps.first = 0;
}

void append_copy(Program& program, const Expr& size) {
  const auto step = static_cast<std::int32_t>(program.steps.size());
  const auto send = static_cast<std::int32_t>(program.sends.size());
  const auto wait = static_cast<std::int32_t>(program.waits.size());
  for (std::int32_t earlier = 1; earlier < send; ++earlier)
    program.waits.push_back({.send = earlier, .rounds = program.steps[program.sends[earlier].step].rounds});
  program.sends.push_back(copy_on_chip(program.members, size, step));
  program.steps.push_back({.waits = {wait, wait + send - 1}, .sends = {send, send + 1}, .repeat = {step, step + 1}});
  ++program.lanes.back().steps.end;
}

}  // namespace

double Staging::share_of(const Program::Send& send) const {
  if (send.payload) return 1;
  return send.step == 0 ? copied_in : copied_out;
}

int Staging::rounds(Bytes size, Bytes buffer) const {
  constexpr double most = 1 << 24;
  constexpr double slack = 1e-9;  // A size that just fits must not round up.
  return static_cast<int>(std::clamp(std::ceil(size * held / buffer - slack), 1.0, most));
}

// With these, the phases add up to what profiler traces of a 910B3 node show (github.com/zzudongxiang/ascend.cl).
// Gather, scatter and send-recv go by analogy.
Staging staging_in_a_mesh(Collective collective, int node_size) {
  const double block = 1.0 / node_size;
  switch (collective) {
    case all_reduce:
    case barrier:
    case reduce_scatter: return {block, block, block};
    case all_gather:
    case gather: return {block, 0, block};
    case all_to_all: return {1, block};
    case broadcast:
    case scatter:
    case send_recv: return {1, 0};
    case reduce: break;
  }
  return {};
}

Staging staging_of_everything(Collective collective, int ranks) {
  const double block = 1.0 / ranks;
  return {.copied_in = collective == all_gather || collective == gather ? block : 1,
          .copied_out = collective == reduce_scatter || collective == scatter ? block : 1};
}

Program staged(Program program, Collective collective, std::int64_t buffer_slots) {
  const Expr at_root = choose(self, 0, buffer_slots);
  prepend_copy(program, collective == broadcast || collective == scatter ? at_root : buffer_slots);
  append_copy(program, collective == reduce || collective == gather ? at_root : buffer_slots);
  return program;
}

}  // namespace collsim::hccl
