#include "sim/schedule/switch_flows.h"

#include <map>
#include <utility>

#include "sim/schedule/count.h"

namespace collsim {
namespace {

using symbols::branch;
using symbols::self;

/// Makes a send free, so that it only says that its member has come so far.
Program::Send signal(Program::Send send, int member) {
  return {.to = {.member = member},
          .from = {.member = member},
          .receivers = {member, member + 1},
          .size = 0,
          .step = send.step,
          .payload = std::move(send.payload)};
}

class Joiner {
 public:
  Joiner(Program& program, std::span<const SwitchFlow> flows) : program_{program} {
    const std::vector<Program::Lane> lanes = std::exchange(program.lanes, {});
    const std::vector<Program::Step> steps = std::exchange(program.steps, {});
    const std::vector<Program::Wait> waits = std::exchange(program.waits, {});
    for (const SwitchFlow& terms : flows) add_flow(terms);
    for (const Program::Lane& lane : lanes) {
      const std::int32_t first = count(program.steps);
      for (const Program::Step& step : lane.steps.of(steps)) copy_step(step.waits.of(waits), step.sends);
      program.lanes.push_back({lane.members, {first, count(program.steps)}});
    }
  }

 private:
  /// The sends to wait for, in place of one that has joined a flow.
  struct Flow {
    std::int32_t arrival = 0;
    std::int32_t departure = 0;
  };

  void add_step(std::span<const std::int32_t> awaited, IndexRange sends) {
    const std::int32_t step = count(program_.steps);
    const std::int32_t first_wait = count(program_.waits);
    for (const std::int32_t send : awaited) program_.waits.push_back({.send = send});
    program_.steps.push_back({{first_wait, count(program_.waits)}, sends, {step, step + 1}});
    for (std::int32_t send = sends.first; send < sends.end; ++send) program_.sends[send].step = step;
  }

  std::int32_t add_send(Program::Send send, std::span<const std::int32_t> awaited) {
    const std::int32_t index = count(program_.sends);
    program_.sends.push_back(std::move(send));
    add_step(awaited, {index, index + 1});
    return index;
  }

  void add_flow(const SwitchFlow& terms) {
    Program::Send whole = program_.sends[terms.front()];
    whole.in_switches = true;
    const bool sums = whole.is_switch_sum();
    const auto member_in = [](const Peers& peers) { return static_cast<int>(peers.member.evaluate({})); };
    const int root = member_in(sums ? whole.to : whole.from);
    std::vector<int> ends;
    std::vector<int> times_an_end(program_.members);
    for (const std::int32_t term : terms) {
      Program::Send& send = program_.sends[term];
      ++times_an_end[ends.emplace_back(member_in(sums ? send.from : send.to))];
      send = signal(send, member_in(send.from));
    }
    const Peers of_root{equal(self, root) * count(ends), Table{ends}[branch]};
    const Peers of_ends{Table{times_an_end}[self], root};
    const IndexRange everyone{0, program_.members};
    const IndexRange just_root{root, root + 1};
    whole.to = sums ? of_ends : of_root;
    whole.from = sums ? of_root : of_ends;
    whole.receivers = sums ? just_root : everyone;

    const std::int32_t first_step = count(program_.steps);
    const std::int32_t arrival = add_send(whole, terms);
    const std::int32_t departure = sums ? arrival : add_send(signal(whole, root), {});
    program_.lanes.push_back({sums ? everyone : just_root, {first_step, count(program_.steps)}});
    for (const std::int32_t term : terms) flows_[term] = {arrival, departure};
  }

  void copy_step(std::span<const Program::Wait> waits, IndexRange sends) {
    std::vector<std::int32_t> awaited;
    for (const Program::Wait& wait : waits)
      awaited.push_back(flows_.contains(wait.send) ? flows_[wait.send].arrival : wait.send);
    add_step(awaited, sends);
    awaited.clear();
    for (auto flow = flows_.lower_bound(sends.first); flow != flows_.lower_bound(sends.end); ++flow)
      awaited.push_back(flow->second.departure);
    if (!awaited.empty()) add_step(awaited, {sends.end, sends.end});
  }

  Program& program_;
  std::map<std::int32_t, Flow> flows_;
};

}  // namespace

void join_switch_flows(Program& program, std::span<const SwitchFlow> flows) {
  if (!flows.empty()) Joiner{program, flows};
}

}  // namespace collsim
