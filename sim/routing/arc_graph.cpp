#include "sim/routing/arc_graph.h"

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace collsim {
namespace {

bool leaves_a_node(const Device& a, const Device& b) {
  return a.kind == DeviceKind::network_switch || b.kind == DeviceKind::network_switch ||
         (a.kind == DeviceKind::nic && b.kind == DeviceKind::nic) || (a.node && b.node && a.node != b.node);
}

std::uint8_t traits_of(const Topology& topology, const Link& link) {
  const bool touches_cpu =
      topology.devices[link.a].kind == DeviceKind::cpu || topology.devices[link.b].kind == DeviceKind::cpu;
  const Scope side = is_in_scope(topology, link, Scope::fabric) ? Scope::fabric : Scope::host;
  return Exit::trait_of(Scope::all) | Exit::trait_of(side) |
         (is_scale_up(link.kind) ? Exit::trait_of(Scope::scale_up) : 0) | (touches_cpu ? 0 : Exit::clear_of_cpus);
}

/// For each switch of a striped group, the group's first.
std::vector<std::optional<DeviceId>> stripe_leaders(const Topology& topology) {
  std::vector<std::optional<DeviceId>> leaders(topology.devices.size());
  for (const std::vector<DeviceId>& group : topology.striped) {
    for (const DeviceId member : group) leaders[member] = group.front();
  }
  return leaders;
}

void add_to(Arc& arc, const Link& link) {
  arc.nominal += link.nominal();
  arc.capacity += link.capacity();
  arc.latency = std::max(arc.latency, link.latency);
}

}  // namespace

bool is_in_scope(const Topology& topology, const Link& link, Scope scope) {
  if (scope == Scope::all) return true;
  if (scope == Scope::scale_up) return is_scale_up(link.kind);
  const bool in_fabric = !is_scale_up(link.kind) && leaves_a_node(topology.devices[link.a], topology.devices[link.b]);
  return in_fabric == (scope == Scope::fabric);
}

ArcGraph::ArcGraph(const Topology& topology) : topology_{&topology}, rank_count_{topology.rank_count} {
  has_reducing_switches_ = std::ranges::any_of(topology.devices, &Device::reduces);
  has_faults_ = std::ranges::any_of(topology.links, [](const Link& link) { return link.cut || link.health < 1; });
  merge_links();
  const std::vector<Exit> exits = describe_arcs();
  to_forwarders_ = {topology.devices.size(), [&](const auto& add) {
                      for (const Exit& exit : exits) {
                        if (!is_rank(exit.to)) add(exits[reverse_of(exit.arc)].to, exit);
                      }
                    }};
  const Lists<ArcId> into_rank{static_cast<std::size_t>(rank_count_), [&](const auto& add) {
                                 for (const Exit& exit : exits) {
                                   if (is_rank(exit.to)) add(exit.to, exit.arc);
                                 }
                               }};
  to_ranks_ = {topology.devices.size(), [&](const auto& add) {
                 for (const ArcId arc : into_rank.items()) add(exits[reverse_of(arc)].to, exits[arc]);
               }};
}

void ArcGraph::merge_links() {
  const std::vector<std::optional<DeviceId>> leaders = stripe_leaders(*topology_);
  std::unordered_map<std::int64_t, ArcId> striped_arcs;
  std::vector<std::pair<ArcId, LinkId>> members;
  members.reserve(topology_->links.size());
  arcs_.reserve(2 * topology_->links.size());
  for (LinkId id = 0; id < std::ssize(topology_->links); ++id) {
    const Link& link = topology_->links[id];
    const DeviceId a = leaders[link.a].value_or(link.a);
    const DeviceId b = leaders[link.b].value_or(link.b);
    if (link.cut || a == b) continue;

    auto arc = static_cast<ArcId>(arcs_.size());
    if (leaders[link.a] || leaders[link.b]) {
      const std::int64_t ends = std::int64_t{std::min(a, b)} * device_count() + std::max(a, b);
      arc = striped_arcs.try_emplace(ends, arc).first->second;
    }
    if (arc == std::ssize(arcs_)) arcs_.insert(arcs_.end(), {Arc{.from = a, .to = b}, Arc{.from = b, .to = a}});
    add_to(arcs_[arc], link);
    add_to(arcs_[reverse_of(arc)], link);
    members.emplace_back(arc, id);
  }
  links_ = {arcs_.size() / 2, [&](const auto& add) {
              for (const auto& member : members) add(member.first / 2, member.second);
            }};
}

std::vector<Exit> ArcGraph::describe_arcs() {
  std::set<Bandwidth> widths;
  for (const Arc& arc : arcs_) widths.insert(arc.nominal);
  widths_.assign(widths.begin(), widths.end());

  std::vector<Exit> exits;
  exits.reserve(arcs_.size());
  for (ArcId id = 0; id < std::ssize(arcs_); id += 2) {
    const Arc& arc = arcs_[id];
    const auto grade =
        static_cast<Grade>(std::upper_bound(widths_.begin(), widths_.end(), arc.nominal) - widths_.begin());
    const std::uint8_t traits = traits_of(*topology_, topology_->links[links_of(id).front()]);
    exits.push_back({id, arc.to, grade, traits});
    exits.push_back({reverse_of(id), arc.from, grade, traits});
    has_cpus_ = has_cpus_ || (traits & Exit::clear_of_cpus) == 0;
    has_scale_up_links_ = has_scale_up_links_ || exits.back().is_in(Scope::scale_up);
  }
  return exits;
}

}  // namespace collsim
