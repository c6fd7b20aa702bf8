#include "sim/formats/traces/rank_trace.h"

#include <fmt/core.h>

#include "sim/core/error.h"

namespace collsim::traces {

void check_trace_size(std::size_t operations, std::size_t dependencies, const std::string& path,
                      std::string_view way_out) {
  if (operations <= most_operations && dependencies <= most_dependencies) return;
  throw InputError{{path},
                   fmt::format("the trace is over the limit of {} operations and {} dependencies; {}", most_operations,
                               most_dependencies, way_out)};
}

}  // namespace collsim::traces
