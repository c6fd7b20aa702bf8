#include "sim/topology/faults.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/size_limits.h"

namespace collsim {
namespace {

constexpr std::size_t most_neighbours_listed = 20;

std::string trimmed(std::string_view text) { return boost::trim_copy(std::string{text}); }

DeviceId far_end(const Link& link, DeviceId near) { return link.a == near ? link.b : link.a; }

/// `example` shows the value, and `what` names it.
std::pair<std::string_view, std::string_view> split_at_equals(std::string_view spec, std::string_view what,
                                                              std::string_view example, const Location& where) {
  const std::size_t equals = spec.rfind('=');
  if (equals == std::string_view::npos)
    throw InputError{where, fmt::format("'{0}' lacks {1}; write it like {0}={2}", spec, what, example)};
  return {spec.substr(0, equals), spec.substr(equals + 1)};
}

double parse_share(std::string_view text, std::string_view what, const Location& where) {
  const double share = parse_positive(text, what, where);
  if (share < least_health || share > 1)
    throw InputError{where,
                     fmt::format("{} is {}; it must be from {} to 1, like 0.5 for half", what, text, least_health)};
  return share;
}

}  // namespace

double parse_health(std::string_view text, const Location& where) {
  return parse_share(text, "the share of bandwidth left", where);
}

bool has_late_ranks(const Topology& topology) {
  return std::ranges::any_of(topology.stragglers, [](const auto& entry) { return entry.second.joins > Duration{}; });
}

void strike(const TimedFault& fault, Topology& topology) {
  for (const LinkId id : fault.links) {
    Link& link = topology.links[id];
    if (fault.health == 0) {
      link.cut = true;
    } else {
      link.health = std::max(link.health * fault.health, least_health);
    }
  }
}

FaultSpecs specs_of(const Topology& topology) {
  FaultSpecs specs;
  for (const TimedFault& fault : topology.timed_faults) {
    if (fault.health == 0) {
      specs.cut.push_back(fmt::format("{}@{}", fault.target, exact_text(fault.time)));
    } else {
      specs.degrade.push_back(fmt::format("{}={}@{}", fault.target, fault.health, exact_text(fault.time)));
    }
  }
  for (const auto& [rank, straggler] : topology.stragglers) {
    const std::string& name = topology.devices[rank].name;
    if (straggler.joins > Duration{}) specs.late.push_back(fmt::format("{}={}", name, exact_text(straggler.joins)));
    if (straggler.speed < 1) specs.slow.push_back(fmt::format("{}={}", name, straggler.speed));
  }
  return specs;
}

Faults::Faults(Topology& topology) : topology_{&topology}, names_{topology}, links_at_(topology.devices.size()) {
  for (LinkId id = 0; id < std::ssize(topology.links); ++id) {
    links_at_[topology.links[id].a].push_back(id);
    links_at_[topology.links[id].b].push_back(id);
  }
}

void Faults::cut(std::string_view spec, const Location& where) {
  const Duration time = take_time(spec, where);
  if (const std::optional<DeviceId> device = names_.find(trimmed(spec))) {
    if (time > Duration{} && *device < topology_->rank_count) {
      throw InputError{where, fmt::format("if {} fails during a collective, that never ends; cut it from the start, or "
                                          "cut one of its links",
                                          trimmed(spec))};
    }
    if (time == Duration{}) topology_->devices[*device].cut = true;
  }
  add({time, trimmed(spec), links_named(spec, where), 0});
}

void Faults::degrade(std::string_view spec, const Location& where) {
  const Duration time = take_time(spec, where);
  const auto [target, share] = split_at_equals(spec, "the share of bandwidth left", "0.5", where);
  const double health = parse_health(share, where);
  add({time, trimmed(target), links_named(target, where), health});
}

void Faults::make_late(std::string_view spec, const Location& where) {
  const auto [rank, time] = split_at_equals(spec, "the time at which the rank joins", "100us", where);
  const Duration joins = parse_time(time, where);
  topology_->stragglers[names_.rank(trimmed(rank), where)].joins = joins;
}

void Faults::make_slow(std::string_view spec, const Location& where) {
  const auto [rank, share] = split_at_equals(spec, "the share of its speed left", "0.7", where);
  const double speed = parse_share(share, "the share of speed left", where);
  double& left = topology_->stragglers[names_.rank(trimmed(rank), where)].speed;
  left = std::max(left * speed, least_health);
}

/// A name may itself hold an `@`, but then no time follows it.
Duration Faults::take_time(std::string_view& spec, const Location& where) const {
  const std::size_t at = spec.rfind('@');
  if (at == std::string_view::npos || spec.find_first_of(":=", at) != std::string_view::npos) return {};
  const std::size_t last_name = spec.rfind(':') + 1;
  if (names_.find(trimmed(spec)) || names_.find(trimmed(spec.substr(last_name)))) return {};
  const Duration time = parse_time(spec.substr(at + 1), where);
  spec = spec.substr(0, at);
  return time;
}

void Faults::add(TimedFault fault) {
  if (fault.time == Duration{}) return strike(fault, *topology_);
  std::vector<TimedFault>& faults = topology_->timed_faults;
  const auto place = std::ranges::upper_bound(faults, fault.time, {}, &TimedFault::time);
  faults.insert(place, std::move(fault));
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
