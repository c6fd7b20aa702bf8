#include "sim/schedule/pattern.h"

namespace collsim {

using namespace symbols;

Pairing shift(int members, const Expr& distance) {
  return {.to = {.member = (self + distance) % members}, .from = {.member = (self - distance) % members}};
}

Pairing swap_with(const Expr& partner) { return {.to = {.member = partner}, .from = {.member = partner}}; }

Pairing everyone_else(int members) {
  return {.to = {members - 1, (self + 1 + branch) % members}, .from = {members - 1, (self - 1 - branch) % members}};
}

Pairing everyone(int members) {
  return {.to = {members, (self + branch) % members}, .from = {members, (self - branch) % members}};
}

Pairing from_root(int members) {
  return {.to = {choose(self, 0, members - 1), branch + 1}, .from = {choose(self, 1, 0), 0}};
}

Pairing only_if(const Expr& condition, const Pairing& pairing) {
  const auto keep = [](const Peers& peers, const Expr& holds) {
    return Peers{choose(peers.count, choose(holds, 1, 0), 0), peers.member};
  };
  return {.to = keep(pairing.to, condition.with({{Symbol::peer, pairing.to.member}})),
          .from = keep(pairing.from, condition.with({{Symbol::self, pairing.from.member}, {Symbol::peer, self}}))};
}

Payload slot(const Expr& index) { return slots(1, index); }

Payload slots(const Expr& count, const Expr& index) {
  const Place place{Buffer::output, index};
  return {.count = count, .source = place, .target = place};
}

Pattern& Pattern::repeat(int rounds, const Send& send) {
  lanes.back().push_back({rounds, {Step{{send}}}});
  return *this;
}

Pattern& Pattern::cascade(const Send& send) {
  lanes.back().push_back({1, {Step{.sends = {send}, .cascades = true}}});
  return *this;
}

}  // namespace collsim
