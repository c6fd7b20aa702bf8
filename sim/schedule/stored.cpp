#include "sim/schedule/stored.h"

#include <fmt/format.h>

namespace collsim {

std::string describe(const FileFlaw& flaw, const std::string& path) {
  std::vector<std::string> place;
  if (flaw.rank) place.push_back(fmt::format("rank {}", *flaw.rank));
  if (flaw.block) place.push_back(fmt::format("block {}", *flaw.block));
  if (flaw.step) place.push_back(fmt::format("step {}", *flaw.step));
  if (!flaw.chunk.empty() && !flaw.cause.starts_with(flaw.chunk)) place.push_back(fmt::format("chunk {}", flaw.chunk));
  return fmt::format("{}{}: {}{}{}: {}", path, flaw.line > 0 ? fmt::format(":{}", flaw.line) : "",
                     name_of(flaw_kinds, flaw.kind), place.empty() ? "" : " at ", fmt::join(place, ", "), flaw.cause);
}

}  // namespace collsim
