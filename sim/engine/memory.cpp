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

// With the slack of arrays that grow.
constexpr Bytes bytes_a_flow{250};
constexpr Bytes bytes_a_flows_use{50};
constexpr Bytes bytes_a_listed_transfer{120};
constexpr Bytes bytes_a_listed_use{20};
/// The rest is for the topology, the routers and the system.
constexpr double usable_share = 0.8;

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

Bytes memory_to_simulate(std::int64_t in_flight, const TypicalTransfer& transfer) {
  // A transfer has one leg under way at a time, and a relay's hop or a reduction has few uses.
  const double uses = transfer.uses / std::max(transfer.legs - 1, 1.0);
  return (bytes_a_flow + bytes_a_flows_use * uses) * static_cast<double>(in_flight);
}

Bytes memory_to_fold(std::int64_t listed, const TypicalTransfer& transfer) {
  return (bytes_a_listed_transfer + bytes_a_listed_use * transfer.uses) * static_cast<double>(listed);
}

bool fits_in_memory(Bytes needed) { return needed <= usable_share * memory_limit(); }

void require_memory(Bytes needed, std::int64_t in_flight) {
  if (fits_in_memory(needed)) return;
  throw InputError{
      fmt::format("this run has up to {} transfers in flight at once, which needs about {} of memory, and {} can be "
                  "used; try fewer "
                  "ranks or channels, an algorithm that sends to fewer peers at a time, destination routing, or "
                  "leaving out --exact",
                  in_flight, readable(needed), readable(usable_share * memory_limit()))};
}

}  // namespace collsim
