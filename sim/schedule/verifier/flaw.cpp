#include "sim/schedule/verifier/flaw.h"

#include <fmt/core.h>

namespace collsim {

std::string describe(const Flaw& flaw) {
  if (!flaw.moment) return fmt::format("member {}: {}", flaw.member, flaw.cause);
  return fmt::format("member {}, step {}, round {}: {}", flaw.member, flaw.moment->step, flaw.moment->round,
                     flaw.cause);
}

}  // namespace collsim
