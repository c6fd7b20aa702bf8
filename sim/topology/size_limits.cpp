#include "sim/topology/size_limits.h"

#include <string_view>

#include <fmt/core.h>

namespace collsim {
namespace {

void check(std::int64_t count, int limit, std::string_view what, const Location& where) {
  if (count > limit) throw InputError{where, fmt::format("this makes {} {}; the limit is {}", count, what, limit)};
}

}  // namespace

void make_room(Topology& topology, PartCount more, const Location& where) {
  const PartCount total = PartCount{std::ssize(topology.devices), std::ssize(topology.links)} + more;
  check(total.devices, most_devices, "devices", where);
  check(total.links, most_links, "links", where);
  topology.devices.reserve(total.devices);
  topology.links.reserve(total.links);
}

}  // namespace collsim
