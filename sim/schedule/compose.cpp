#include "sim/schedule/compose.h"

#include <algorithm>
#include <stdexcept>

namespace collsim {

using namespace symbols;

namespace {

void require_same_shape(const Pattern& a, const Pattern& b) {
  if (a.members != b.members || a.slots != b.slots) {
    throw std::logic_error{"patterns can be joined only if they have as many members and slots as each other"};
  }
}

Peers with(const Peers& peers, const Expr::Replacements& replacements) {
  return {peers.count.with(replacements), peers.member.with(replacements)};
}

Place with(const Place& place, const Expr::Replacements& replacements) {
  return {place.buffer, place.index.with(replacements)};
}

Send turned_round(const Send& send, int rounds, Action action) {
  const Expr backwards = rounds - 1 - round;
  const Expr::Replacements in_time{{Symbol::round, backwards}};
  const Expr::Replacements swapped{{Symbol::round, backwards}, {Symbol::self, peer}, {Symbol::peer, self}};
  Send turned = send;
  turned.pairing = {.to = with(send.pairing.from, in_time), .from = with(send.pairing.to, in_time)};
  turned.payload.count = send.payload.count.with(swapped);
  turned.payload.source = with(send.payload.target, swapped);
  turned.payload.target = with(send.payload.source, swapped);
  if (send.payload.size) turned.payload.size = send.payload.size->with(swapped);
  turned.action = action;
  return turned;
}

void move_into_team(Send& send, const Teams& teams, const SlotMap& slot_map) {
  const Expr::Replacements positions{{Symbol::self, teams.position},
                                     {Symbol::peer, teams.position.with({{Symbol::self, peer}})},
                                     {Symbol::item, item / slot_map.width}};
  send.pairing = within(teams, send.pairing);
  send.payload.count = send.payload.count.with(positions) * slot_map.width;
  if (send.payload.size) send.payload.size = send.payload.size->with(positions) * slot_map.width;
  for (Place* place : {&send.payload.source, &send.payload.target}) {
    place->index = slot_map.outer(place->index.with(positions), item % slot_map.width);
  }
}

}  // namespace

Pattern then(Pattern first, const Pattern& second) {
  require_same_shape(first, second);
  Lane& joined = first.lanes.back();
  joined.insert(joined.end(), second.lanes.front().begin(), second.lanes.front().end());
  first.lanes.insert(first.lanes.end(), second.lanes.begin() + 1, second.lanes.end());
  return first;
}

Pattern pipelined(Pattern first, const Pattern& second) {
  first.lanes.emplace_back();
  return then(std::move(first), second);
}

Pattern reversed(Pattern pattern, Action action) {
  std::ranges::reverse(pattern.lanes);
  for (Lane& lane : pattern.lanes) {
    std::ranges::reverse(lane);
    for (Repeat& repeat : lane) {
      std::ranges::reverse(repeat.steps);
      for (Step& step : repeat.steps) {
        for (Send& send : step.sends) send = turned_round(send, repeat.rounds, action);
      }
    }
  }
  return pattern;
}

Pattern there_and_back(const Pattern& spreading, Join join) {
  return join(reversed(spreading, Action::reduce), spreading);
}

Teams strided_teams(int members, int size, int stride) {
  const Expr position = self / stride % size;
  return {.members = members, .position = position, .teammate = [=](const Expr& other) {
            return self + (other - position) * stride;
          }};
}

SlotMap whole_buffer(int slots, int inner_slots) {
  const int width = slots / inner_slots;
  return {slots, width, [=](const Expr& slot, const Expr& part) { return slot * width + part; }};
}

Pairing within(const Teams& teams, const Pairing& pairing) {
  const auto among_teammates = [&](const Peers& peers) {
    const Peers inner = with(peers, {{Symbol::self, teams.position}});
    return Peers{choose(teams.takes_part, inner.count, 0), teams.teammate(inner.member)};
  };
  return {among_teammates(pairing.to), among_teammates(pairing.from)};
}

Pattern within(const Teams& teams, const SlotMap& slot_map, Pattern pattern) {
  pattern.members = teams.members;
  pattern.slots = slot_map.slots;
  for (Lane& lane : pattern.lanes) {
    for (Repeat& repeat : lane) {
      for (Step& step : repeat.steps) {
        for (Send& send : step.sends) move_into_team(send, teams, slot_map);
      }
    }
  }
  return pattern;
}

}  // namespace collsim
