#include "sim/engine/memory.h"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/core/error.h"
#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

/// For a flow of four links, with the slack of growing arrays. Longer routes take more.
constexpr Bytes bytes_a_flow{300};
constexpr Bytes too_little_to_check = 64_MiB;

/// The least of the machine's memory, and of any limit on this process or its container.
Bytes memory_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0) limit = std::min(limit, static_cast<double>(own.rlim_cur));
  }
  if (double container = 0; std::ifstream{"/sys/fs/cgroup/memory.max"} >> container) limit = std::min(limit, container);
  return Bytes{limit};
}

}  // namespace

void require_memory_for(const Census& census) {
  const Bytes needed = bytes_a_flow * static_cast<double>(census.most_in_flight);
  if (needed < too_little_to_check || needed <= memory_limit()) return;
  throw InputError{
      fmt::format("this run has up to {} transfers in flight at once, which needs about {} of memory, and there is {}; "
                  "use fewer ranks or "
                  "channels, an algorithm that sends to few peers at a time (such as ring or pairwise), or, if it is "
                  "given, leave out --exact",
                  census.most_in_flight, readable(needed), readable(memory_limit()))};
}

}  // namespace collsim
