#include "sim/algorithms/patterns/two_level.h"

#include <algorithm>

namespace collsim {

using namespace symbols;

namespace {

Pairing owners_to_guests(int nodes, int node_size, const std::vector<int>& guests) {
  const int owners = nodes * node_size;
  std::vector<int> first_guests(nodes + 1);
  for (int node = 0; node <= nodes; ++node) {
    first_guests[node] = owners + static_cast<int>(std::ranges::lower_bound(guests, node) - guests.begin());
  }
  const Table first_guest{first_guests};
  const Expr node = self / node_size;
  return {.to = {choose(self < owners, first_guest[node + 1] - first_guest[node], 0), first_guest[node] + branch},
          .from = {choose(self < owners, 0, node_size), Table{guests}[self - owners] * node_size + branch}};
}

}  // namespace

Pattern two_level_all_gather(const Pattern& node_all_gather, const Pattern& rail_all_gather) {
  const int g = node_all_gather.members;
  const int nodes = rail_all_gather.members;
  const int p = g * nodes;
  const SlotMap of_my_rail{p, 1, [=](const Expr& node, const Expr& /*part*/) { return node * g + self % g; }};
  const SlotMap by_rail{p, nodes, [=](const Expr& rail, const Expr& node) { return node * g + rail; }};
  return then(within(strided_teams(p, nodes, g), of_my_rail, rail_all_gather),
              within(strided_teams(p, g, 1), by_rail, node_all_gather));
}

Pattern two_level_all_reduce(const Pattern& node_all_gather, const Pattern& rail_all_reduce,
                             const std::vector<int>& guests, Join join) {
  const int g = node_all_gather.members;
  const int nodes = rail_all_reduce.members;
  const int p = g * nodes + static_cast<int>(guests.size());
  const int block = rail_all_reduce.slots;
  const auto owners = [&](Teams teams) {
    if (!guests.empty()) teams.takes_part = self / g < nodes;
    return teams;
  };
  const SlotMap my_block{g * block, 1, [=](const Expr& slot, const Expr& /*part*/) { return self % g * block + slot; }};

  Pattern spread = within(owners(strided_teams(p, g, 1)), whole_buffer(g * block, g), node_all_gather);
  if (!guests.empty()) {
    spread = join(Pattern{.members = p, .slots = g * block}.step(
                      {owners_to_guests(nodes, g, guests), slots(block, self % g * block + item)}),
                  spread);
  }
  const Pattern along_rails = within(owners(strided_teams(p, nodes, g)), my_block, rail_all_reduce);
  return join(join(reversed(spread, Action::reduce), along_rails), spread);
}

}  // namespace collsim
