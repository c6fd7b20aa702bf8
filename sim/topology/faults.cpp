#include "sim/topology/faults.h"

#include <algorithm>
#include <optional>
#include <string>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/size_limits.h"

namespace collsim {
namespace {

constexpr std::size_t most_neighbours_listed = 20;

std::string trimmed(std::string_view text) { return boost::trim_copy(std::string{text}); }

DeviceId far_end(const Link& link, DeviceId near) { return link.a == near ? link.b : link.a; }

}  // namespace

double parse_health(std::string_view text, const Location& where) {
  const double health = parse_positive(text, "the share of bandwidth left", where);
  if (health < least_health || health > 1) {
    throw InputError{where, fmt::format("the share of bandwidth left is {}; it must be from {} to 1, like 0.5 for half",
                                        text, least_health)};
  }
  return health;
}

Faults::Faults(Topology& topology) : topology_{&topology}, names_{topology}, links_at_(topology.devices.size()) {
  for (LinkId id = 0; id < std::ssize(topology.links); ++id) {
    links_at_[topology.links[id].a].push_back(id);
    links_at_[topology.links[id].b].push_back(id);
  }
}

void Faults::cut(std::string_view spec, const Location& where) {
  for (const LinkId id : links_named(spec, where)) topology_->links[id].cut = true;
  if (const std::optional<DeviceId> device = names_.find(trimmed(spec))) topology_->devices[*device].cut = true;
}

void Faults::degrade(std::string_view spec, const Location& where) {
  const std::size_t equals = spec.rfind('=');
  if (equals == std::string_view::npos) {
    throw InputError{where, fmt::format("'{0}' lacks the share of bandwidth left; write it like {0}=0.5", spec)};
  }
  const double share = parse_health(spec.substr(equals + 1), where);
  for (const LinkId id : links_named(spec.substr(0, equals), where)) {
    double& health = topology_->links[id].health;
    health = std::max(health * share, least_health);
  }
}

/// A name may itself hold colons, so the colon that parts two names is the first with a device before it.
std::vector<LinkId> Faults::links_named(std::string_view spec, const Location& where) const {
  const std::string whole = trimmed(spec);
  const std::size_t first_colon = spec.find(':');
  if (first_colon == std::string_view::npos || names_.find(whole)) return links_at_[names_.device(whole, where)];

  std::size_t colon = first_colon;
  while (colon != std::string_view::npos && !names_.find(trimmed(spec.substr(0, colon)))) {
    colon = spec.find(':', colon + 1);
  }
  if (colon == std::string_view::npos) colon = first_colon;
  const DeviceId a = names_.device(trimmed(spec.substr(0, colon)), where);
  const DeviceId b = names_.device(trimmed(spec.substr(colon + 1)), where);
  return links_between(a, b, where);
}

std::vector<LinkId> Faults::links_between(DeviceId a, DeviceId b, const Location& where) const {
  std::vector<LinkId> between = links_at_[a];
  std::erase_if(between, [&](LinkId id) { return far_end(topology_->links[id], a) != b; });
  if (!between.empty()) return between;

  const auto name = [&](DeviceId id) -> std::string_view { return topology_->devices[id].name; };
  std::vector<std::string_view> neighbours;
  for (const LinkId id : links_at_[a]) neighbours.push_back(name(far_end(topology_->links[id], a)));
  if (neighbours.empty()) neighbours.emplace_back("nothing");
  if (neighbours.size() > most_neighbours_listed) {
    neighbours.resize(most_neighbours_listed);
    neighbours.emplace_back("...");
  }
  throw InputError{where, fmt::format("there is no link between {0} and {1}; {0} is linked to: {2}", name(a), name(b),
                                      fmt::join(neighbours, ", "))};
}

}  // namespace collsim
