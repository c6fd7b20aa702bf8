#include "sim/schedule/verifier/verifier.h"

#include <algorithm>
#include <compare>
#include <map>
#include <set>

#include <fmt/core.h>

#include "sim/schedule/verifier/listed.h"
#include "sim/schedule/verifier/memory.h"

namespace collsim {
namespace {

using Kind = Flaw::Kind;

struct Message {
  Moment moment;
  Action action = Action::copy;
  std::vector<std::pair<Address, Sum>> slots;
  std::shared_ptr<const Knowledge> knowledge;
};

struct DeliveryKey {
  std::int32_t send = 0;
  std::int32_t round = 0;
  std::int32_t receiver = 0;

  auto operator<=>(const DeliveryKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// What one round of one send brings to one member.
struct Delivery {
  std::int64_t arrived = 0;
  std::vector<Message> unopened;
  std::shared_ptr<const Knowledge> opened;  ///< What the lane that took it in knew by then.
};

struct Runner {
  std::int32_t lane = 0;
  int member = 0;
  Cursor cursor;
  Knowledge knowledge;
  std::map<std::int32_t, std::int32_t> rounds_had;  ///< By send.
};

void learn(Knowledge& knowledge, const Knowledge& more) {
  std::ranges::transform(knowledge, more, knowledge.begin(), [](auto a, auto b) { return std::max(a, b); });
}

/// For each send and round, the first lane that waits for it. Rounds that none waits for are left out.
std::vector<std::vector<std::int32_t>> receiving_lanes(const Program& program) {
  std::vector<std::vector<std::int32_t>> lanes(program.sends.size());
  for (std::int32_t lane = 0; lane < std::ssize(program.lanes); ++lane) {
    for (const Program::Step& step : program.lanes[lane].steps.of(program.steps)) {
      for (const Program::Wait& wait : step.waits.of(program.waits)) {
        const std::int32_t rounds = wait.rounds_needed(step.rounds - 1);
        if (rounds > std::ssize(lanes[wait.send])) lanes[wait.send].resize(rounds, lane);
      }
    }
  }
  return lanes;
}

class Execution {
 public:
  Execution(const Program& program, const Goal& goal)
      : program_{program}, memory_{goal}, receiving_lanes_{receiving_lanes(program)} {
    for (std::int32_t index = 0; index < std::ssize(program.lanes); ++index) {
      const Program::Lane& lane = program.lanes[index];
      for (int member = lane.members.first; member < lane.members.end; ++member) {
        runners_.push_back({.lane = index, .member = member, .cursor = {lane.steps.first}});
      }
    }
    for (Runner& runner : runners_) runner.knowledge.resize(runners_.size());
  }

  void run() {
    for (bool moved = true; moved;) {
      moved = false;
      for (std::int32_t id = 0; id < std::ssize(runners_); ++id) moved |= try_step(id);
    }
    check_deliveries();
    open_the_rest();
    memory_.check_outputs();
  }

 private:
  bool is_done(const Runner& runner) const { return runner.cursor.step == program_.lanes[runner.lane].steps.end; }
  Moment moment_of(std::int32_t step, std::int32_t round_now) const {
    return {program_.steps[step].repeat.first, round_now, step};
  }
  std::int64_t expected_count(const DeliveryKey& key) const {
    return program_.sends[key.send].from.count.evaluate({.self = key.receiver, .round = key.round});
  }

  /// The deliveries that the runner's step waits for, and that it has not had yet.
  std::vector<DeliveryKey> awaited_by(Runner& runner) const {
    std::vector<DeliveryKey> keys;
    for (const Program::Wait& wait : program_.steps[runner.cursor.step].waits.of(program_.waits)) {
      const IndexRange receivers = program_.sends[wait.send].receivers;
      const int receiver = receivers.size() == 1 ? receivers.first : runner.member;
      for (auto next = runner.rounds_had[wait.send]; next < wait.rounds_needed(runner.cursor.round); ++next) {
        keys.push_back({wait.send, next, receiver});
      }
    }
    return keys;
  }

  bool is_there(const DeliveryKey& key, const Runner& runner) {
    const Delivery& delivery = deliveries_[key];
    const std::int64_t expected = expected_count(key);
    if (expected == 0) return true;
    return receiving_lanes_[key.send][key.round] == runner.lane ? delivery.arrived >= expected
                                                                : delivery.opened != nullptr;
  }

  bool try_step(std::int32_t id) {
    Runner& runner = runners_[id];
    if (is_done(runner)) return false;
    const std::vector<DeliveryKey> awaited = awaited_by(runner);
    if (!std::ranges::all_of(awaited, [&](const DeliveryKey& key) { return is_there(key, runner); })) return false;

    ++runner.knowledge[id];
    std::vector<Message> messages;
    for (const DeliveryKey& key : awaited) {
      Delivery& delivery = deliveries_[key];
      if (delivery.opened) learn(runner.knowledge, *delivery.opened);
      std::ranges::move(std::exchange(delivery.unopened, {}), std::back_inserter(messages));
      runner.rounds_had[key.send] = key.round + 1;
    }
    open(messages, id, runner.knowledge);

    const auto known = std::make_shared<const Knowledge>(runner.knowledge);
    for (const DeliveryKey& key : awaited) {
      if (receiving_lanes_[key.send][key.round] == runner.lane) deliveries_[key].opened = known;
    }
    const IndexRange sends = program_.steps[runner.cursor.step].sends;
    for (std::int32_t send = sends.first; send < sends.end; ++send) issue(send, id, known);
    runner.cursor.advance(program_);
    return true;
  }

  void open(std::vector<Message>& messages, std::int32_t runner, Knowledge& knowledge) {
    std::ranges::stable_sort(messages, std::less{}, &Message::moment);
    for (const Message& message : messages) {
      learn(knowledge, *message.knowledge);
      for (const auto& [address, contents] : message.slots) {
        memory_.write(address, contents, message.action, {runner, message.moment, knowledge});
      }
    }
  }

  void issue(std::int32_t index, std::int32_t id, const std::shared_ptr<const Knowledge>& known) {
    const Runner& runner = runners_[id];
    const Program::Send& send = program_.sends[index];
    const Moment moment = moment_of(runner.cursor.step, runner.cursor.round);
    for_each_peer(send.to, runner.member, runner.cursor.round, [&](const Bindings& bindings) {
      const auto receiver = static_cast<std::int32_t>(bindings.peer);
      if (!send.receivers.contains(receiver)) {
        throw Flaw{Kind::malformed, runner.member, moment, fmt::format("its peer {} does not exist", receiver)};
      }
      Message message{.moment = moment, .action = send.action, .knowledge = known};
      // A member's own term of a sum in the switches is in its slot already.
      if (send.payload && !(send.in_switches && receiver == runner.member)) load(message, *send.payload, bindings, id);
      Delivery& delivery = deliveries_[{index, runner.cursor.round, receiver}];
      ++delivery.arrived;
      delivery.unopened.push_back(std::move(message));
    });
  }

  void load(Message& message, const Payload& payload, Bindings bindings, std::int32_t runner) {
    const auto address = [&](std::int64_t member, const Place& place) {
      return Address{static_cast<int>(member), place.buffer, place.index.evaluate(bindings)};
    };
    for (const std::int64_t count = payload.count.evaluate(bindings); bindings.item < count; ++bindings.item) {
      const Sum contents =
          memory_.read(address(bindings.self, payload.source), {runner, message.moment, *message.knowledge});
      message.slots.emplace_back(address(bindings.peer, payload.target), contents);
    }
  }

  /// Every lane must have ended, and every member must have had as many transfers as it was told to expect.
  void check_deliveries() {
    for (Runner& runner : runners_) {
      if (is_done(runner)) continue;
      const std::vector<DeliveryKey> awaited = awaited_by(runner);
      const auto missing = std::ranges::find_if_not(awaited, [&](const auto& key) { return is_there(key, runner); });
      throw Flaw{
          Kind::deadlock, runner.member, moment_of(runner.cursor.step, runner.cursor.round),
          fmt::format("it waits for ever for step {}, round {}", program_.sends[missing->send].step, missing->round)};
    }
    for (const auto& [key, delivery] : deliveries_) {
      if (delivery.arrived == expected_count(key)) continue;
      throw Flaw{Kind::malformed, key.receiver, moment_of(program_.sends[key.send].step, key.round),
                 fmt::format("it expects {} transfers and gets {}", expected_count(key), delivery.arrived)};
    }
  }

  void open_the_rest() {
    Knowledge everything(runners_.size());
    for (const Runner& runner : runners_) learn(everything, runner.knowledge);
    std::vector<Message> messages;
    for (auto& [key, delivery] : deliveries_) std::ranges::move(delivery.unopened, std::back_inserter(messages));
    open(messages, 0, everything);
  }

  const Program& program_;
  Memory memory_;
  std::vector<std::vector<std::int32_t>> receiving_lanes_;
  std::vector<Runner> runners_;
  std::map<DeliveryKey, Delivery> deliveries_;
};

}  // namespace

std::optional<Flaw> verify(const Program& program, Collective collective) {
  const Goal goal{collective, program.members, program.slots};
  if (!goal.is_well_formed()) {
    return Flaw{.cause = fmt::format("{} slots do not divide among {} members", program.slots, program.members)};
  }
  if (program.listing) return verify(*program.listing, goal);
  try {
    Execution{program, goal}.run();
  } catch (const Flaw& flaw) {
    return flaw;
  }
  return std::nullopt;
}

std::optional<Flaw> verify(const Schedule& schedule, Collective collective) {
  std::set<const Program*> verified;
  for (const Part& part : schedule.parts) {
    const std::set<Rank> ranks(part.channel.ranks.begin(), part.channel.ranks.end());
    if (std::ssize(ranks) != part.program->members || ranks.size() != part.channel.ranks.size()) {
      return Flaw{.cause = fmt::format("a channel has {} distinct ranks in {} places, for {} members", ranks.size(),
                                       part.channel.ranks.size(), part.program->members)};
    }
    if (!verified.insert(part.program.get()).second) continue;
    if (std::optional<Flaw> flaw = verify(*part.program, collective)) return flaw;
  }
  return std::nullopt;
}

}  // namespace collsim
