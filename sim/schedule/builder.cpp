#include "sim/schedule/builder.h"

#include <algorithm>

#include "sim/schedule/count.h"

namespace collsim {
namespace {

/// The slots that a send may touch at one of its ends, on any member and in any round.
struct Footprint {
  Buffer buffer = Buffer::output;
  Interval slots;

  bool overlaps(const Footprint& other) const { return buffer == other.buffer && slots.overlaps(other.slots); }
};

class Builder {
 public:
  explicit Builder(const Pattern& pattern) : program_{.members = pattern.members, .slots = pattern.slots} {
    for (const Lane& lane : pattern.lanes) add_lane(lane);
  }

  Program take() { return std::move(program_); }

 private:
  void add_lane(const Lane& lane) {
    const std::int32_t first_step = count(program_.steps);
    finished_waits_.clear();
    for (const Repeat& repeat : lane) {
      if (repeat.rounds > 0) add_repeat(repeat);
    }
    const IndexRange steps{first_step, count(program_.steps)};
    if (steps.size() > 0) program_.lanes.push_back({.members = {0, program_.members}, .steps = steps});
  }

  void add_repeat(const Repeat& repeat) {
    const IndexRange steps{count(program_.steps), count(program_.steps) + count(repeat.steps)};
    for (const Step& step : repeat.steps) {
      const std::int32_t first_send = count(program_.sends);
      for (const Send& send : step.sends) add_send(send, repeat.rounds);
      program_.steps.push_back(
          {.sends = {first_send, count(program_.sends)}, .repeat = steps, .rounds = repeat.rounds});
    }
    // From the second round on, a step can read what a later step of the repeat wrote, so all must be there first.
    for (int index = 0; index < steps.size(); ++index) add_waits(steps.first + index, repeat.steps[index].cascades);
  }

  void add_send(const Send& send, int rounds) {
    program_.sends.push_back({.to = send.pairing.to,
                              .from = send.pairing.from,
                              .receivers = {0, program_.members},
                              .size = send.payload.size.value_or(send.payload.count),
                              .action = send.action,
                              .in_switches = send.in_switches,
                              .step = count(program_.steps),
                              .payload = std::make_shared<const Payload>(send.payload)});
    const Interval members{0, program_.members - 1};
    PerSymbol<Interval> ranges{.self = members, .peer = members, .round = {0, rounds - 1}};
    ranges.item = {0, std::max<std::int64_t>(send.payload.count.bounds(ranges).high - 1, 0)};
    reads_.push_back({send.payload.source.buffer, send.payload.source.index.bounds(ranges)});
    writes_.push_back({send.payload.target.buffer, send.payload.target.index.bounds(ranges)});
  }

  void add_waits(std::int32_t reader, bool cascades) {
    Program::Step& step = program_.steps[reader];
    step.waits.first = count(program_.waits);
    finished_waits_.resize(program_.sends.size());
    for (std::int32_t send = 0; send < count(program_.sends); ++send) {
      if (finished_waits_[send] || !reads_from(step, send)) continue;
      const std::int32_t writer = program_.sends[send].step;
      if (!step.repeat.contains(writer)) {
        program_.waits.push_back({.send = send, .rounds = program_.steps[writer].rounds});
        finished_waits_[send] = true;
        continue;
      }
      const bool comes_first = writer < reader || (writer == reader && cascades);
      if (comes_first || step.rounds > 1) {
        program_.waits.push_back({.send = send, .rounds = comes_first ? 1 : 0, .keeps_pace = true});
      }
    }
    step.waits.end = count(program_.waits);
  }

  bool reads_from(const Program::Step& step, std::int32_t send) const {
    return std::ranges::any_of(step.sends.of(reads_),
                               [&](const Footprint& read) { return read.overlaps(writes_[send]); });
  }

  Program program_;
  std::vector<Footprint> reads_;      // For each send.
  std::vector<Footprint> writes_;     // For each send.
  std::vector<bool> finished_waits_;  // For each send: the lane being built has waited for all its rounds already.
};

}  // namespace

Program build(const Pattern& pattern) { return Builder{pattern}.take(); }

}  // namespace collsim
