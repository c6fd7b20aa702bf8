#include "sim/algorithms/patterns/direct.h"

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

Pattern direct_all_gather(int p) { return Pattern{.members = p, .slots = p}.step({everyone_else(p), slot(self)}); }

Pattern direct_reduce_scatter(int p) { return reversed(direct_all_gather(p), Action::reduce); }

Pattern direct_all_reduce(int p) { return there_and_back(direct_all_gather(p)); }

Pattern direct_scatter(int p) { return Pattern{.members = p, .slots = p}.step({from_root(p), slot(peer)}); }

Pattern mesh_broadcast(int p) { return then(direct_scatter(p), direct_all_gather(p)); }

Pattern mesh_reduce(int p) { return then(direct_reduce_scatter(p), reversed(direct_scatter(p), Action::copy)); }

Pattern one_shot_all_reduce(int p) {
  return Pattern{.members = p}.step({everyone_else(p), {.source = {Buffer::input}}, Action::reduce});
}

Pattern send_to_next(int p) { return Pattern{.members = p}.step({shift(p, 1), {.source = {Buffer::input}}}); }

Pattern multicast_all_gather(int p) {
  if (p == 1) return {};
  return Pattern{.members = p, .slots = p}.step({.pairing = everyone(p), .payload = slot(self), .in_switches = true});
}

}  // namespace collsim
