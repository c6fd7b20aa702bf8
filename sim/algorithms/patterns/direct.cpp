#include "sim/algorithms/patterns/direct.h"

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

Pattern direct_all_gather(int p) { return Pattern{.members = p, .slots = p}.step({everyone_else(p), slot(self)}); }

Pattern direct_reduce_scatter(int p) { return reversed(direct_all_gather(p), Action::reduce); }

Pattern direct_all_reduce(int p) { return then(direct_reduce_scatter(p), direct_all_gather(p)); }

Pattern direct_all_to_all(int p) {
  const Payload their_block{.source = {Buffer::input, peer}, .target = {Buffer::output, self}};
  return Pattern{.members = p, .slots = p}.step({everyone_else(p), their_block});
}

}  // namespace collsim
