#include "sim/topology/fabric/fabric.h"

#include <string_view>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim {

double parse_oversubscription(std::string_view text, const Location& where) {
  const std::size_t colon = text.find(':');
  const double down = parse_positive(text.substr(0, colon), "oversubscription", where);
  return colon == std::string_view::npos ? down
                                         : down / parse_positive(text.substr(colon + 1), "oversubscription", where);
}

DeviceId add_switches(Topology& topology, std::string_view name, std::int64_t count, bool reduce) {
  const auto first = static_cast<DeviceId>(topology.devices.size());
  for (int i = 0; i < count; ++i) {
    topology.devices.push_back(
        {.name = fmt::format("{}{}", name, i), .kind = DeviceKind::network_switch, .reduces = reduce});
  }
  return first;
}

}  // namespace collsim
