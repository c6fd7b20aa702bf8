#include "sim/formats/topologies/fabric/cluster.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/formats/topologies/fabric/hosts.h"
#include "sim/topology/fabric/fabric.h"
#include "sim/topology/node.h"

namespace collsim::importing {
namespace {

using Sort = FabricSketch::Sort;
using Wire = FabricSketch::Wire;

class ClusterBuilder {
 public:
  ClusterBuilder(const FabricSketch& fabric, Machine* machine, Import& import)
      : fabric_{fabric}, machine_{machine}, import_{import} {}

  Topology build() && {
    topology_ = machine_ == nullptr ? import_.blank(fabric_keys) : machine_->blank;
    topology_.name = std::filesystem::path{import_.source()}.stem();
    NameBook names;
    sockets_ = add_hosts(fabric_, machine_, names, import_, topology_);
    make_room(topology_, {std::ssize(fabric_.switches), std::ssize(fabric_.wires)}, {import_.source()});
    first_switch_ = static_cast<DeviceId>(topology_.devices.size());
    const std::optional<Given> sharp = figure("sharp");
    const bool reduces = sharp && yaml::parse_flag(sharp->text, sharp->where);
    for (const std::string& name : fabric_.switches) {
      topology_.devices.push_back({.name = names.enter(name), .kind = DeviceKind::network_switch, .reduces = reduces});
    }

    const std::optional<Given> kind = fabric_.shows_cables ? import_.given("fabric") : figure("fabric");
    if (fabric_.shows_cables) kind_ = LinkKind::infiniband;
    if (kind) kind_ = row_named(link_kinds, kind->text, "kind of link", kind->where).value;
    host_latency_ = latency("nic_latency", "the latency from a host to its switch");
    if (std::ranges::any_of(fabric_.wires, &Wire::is_trunk))
      trunk_latency_ = latency("spine_latency", "the latency between switches");
    if (fabric_.shows_cables) {
      lay_cables();
    } else {
      lay_tree();
    }
    return std::move(topology_);
  }

 private:
  /// The user's, or else the machine's.
  std::optional<Given> figure(const std::string& key) {
    if (std::optional<Given> given = import_.given(key); given || machine_ == nullptr) return given;
    const std::optional<yaml::Value> value = machine_->blueprint.parameter(key);
    return value ? std::optional{Given{value->text(), value->where()}} : std::nullopt;
  }

  Given usual(const std::string& key) { return {generic_.parameter(key).value().text()}; }

  Duration latency(const std::string& key, const std::string& what) {
    const std::optional<Given> known = figure(key);
    if (!known) import_.assume(key, usual(key).text, what);
    const Given time = known.value_or(usual(key));
    return parse_time(time.text, time.where);
  }

  std::optional<DeviceId> device_at(FabricSketch::End end) const {
    return end.sort == Sort::adapter ? sockets_.of_adapter[end.index] : first_switch_ + end.index;
  }

  /// The rates of the cables from hosts, or of those between switches.
  struct Rates {
    Bandwidth commonest;
    Bandwidth where_unknown;
    bool overrides_all = false;
  };

  /// A setting fills in the rates that the file lacks or, if it lacks none, replaces them all.
  Rates rates_of(bool trunks, const std::string& key, const std::string& what) {
    std::map<Bandwidth, int, std::greater<>> tally;
    bool lacks_some = false;
    for (const Wire& wire : fabric_.wires) {
      if (wire.is_trunk() != trunks || !device_at(wire.a) || !device_at(wire.b)) continue;
      if (wire.rate) ++tally[*wire.rate];
      lacks_some = lacks_some || !wire.rate;
    }
    std::optional<Bandwidth> given = import_.given_rate(key);
    if (!given && trunks && tally.empty()) {
      given = import_.given_rate("nic_speed");
      if (given && lacks_some) import_.assume(key, exact_text(*given), what);
    }
    const Bandwidth commonest =
        tally.empty() ? given.value_or(parse_rate(usual("nic_speed").text, {}))
                      : std::ranges::max_element(tally, {}, [](const auto& row) { return row.second; })->first;
    if (lacks_some && !given) import_.require(key, exact_text(commonest), what);
    return {commonest, given.value_or(commonest), given && !lacks_some};
  }

  void lay_cables() {
    import_.refuse_settings({"oversubscription"}, "it shows every cable");
    const Rates from_hosts = rates_of(false, "nic_speed", "the speed of some cables from hosts");
    const Rates trunks = rates_of(true, "spine_speed", "the speed of some cables between switches");
    const std::size_t first_cable = topology_.links.size();
    for (const Wire& wire : fabric_.wires) lay_cable(wire, wire.is_trunk() ? trunks : from_hosts);
    if (machine_ == nullptr) {
      join_adapters_to_ranks();
    } else {
      address_leaf_by_leaf(std::span{topology_.links}.subspan(first_cable));
    }
  }

  void lay_cable(const Wire& wire, const Rates& rates) {
    const std::optional<DeviceId> a = device_at(wire.a);
    const std::optional<DeviceId> b = device_at(wire.b);
    if (!a || !b) return;
    const Bandwidth rate = rates.overrides_all ? rates.where_unknown : wire.rate.value_or(rates.where_unknown);
    Link link{*a, *b, rate, wire.is_trunk() ? trunk_latency_ : host_latency_, 1, kind_};
    if (!rates.overrides_all && rate < rates.commonest) {
      import_.remark(fmt::format("cables {} that are slower than the usual {}",
                                 wire.is_trunk() ? "between switches" : "from hosts", readable(rates.commonest)),
                     fmt::format("{}:{} ({})", topology_.devices[*a].name, topology_.devices[*b].name, readable(rate)));
      if (wire.is_trunk()) {  // A subnet manager does not route around a slow cable, and nor do we if it is degraded.
        link.bandwidth = rates.commonest;
        link.health = rate / rates.commonest;
      }
    }
    topology_.links.push_back(link);
  }

  /// By links that add no limit and no delay.
  void join_adapters_to_ranks() {
    std::vector<Bandwidth> totals(topology_.devices.size());
    for (const Link& link : topology_.links) {
      totals[link.a] += link.bandwidth;
      totals[link.b] += link.bandwidth;
    }
    for (DeviceId nic = topology_.rank_count; nic < first_switch_; ++nic) {
      if (totals[nic] > Bandwidth{})
        topology_.links.push_back({topology_.devices[nic].node.value_or(0), nic, totals[nic]});
    }
  }

  /// On rails, the ranks of one leaf are every eighth, and by their numbers would all get the same spine.
  void address_leaf_by_leaf(std::span<const Link> cables) {
    std::vector<DeviceId> leaf_of(first_switch_);
    for (const Link& link : cables) {
      if (link.a < first_switch_) leaf_of[link.a] = link.b;
    }
    const int gpus = machine_->node.rank_count;
    std::vector<std::pair<DeviceId, Rank>> places;
    for (const std::vector<Socket>& sockets : sockets_.of_host) {
      for (int gpu = 0; gpu < gpus && !sockets.empty(); ++gpu) {
        places.emplace_back(leaf_of[sockets[gpu * sockets.size() / gpus].device], places.size());
      }
    }
    std::ranges::sort(places);
    const int choices = ports_per_rank(machine_->node, machine_->port_devices());
    topology_.addresses.resize(places.size());
    for (int place = 0; place < std::ssize(places); ++place) {
      const Rank rank = places[place].second;
      topology_.addresses[rank] = place * choices + rank % choices;
    }
  }

  /// One link takes all the bandwidth from a switch up to its parent.
  void lay_tree() {
    import_.refuse_settings({"spine_speed"}, "it shows no cables between switches; set oversubscription");
    const std::optional<Given> known = figure("nic_speed");
    if (!known) import_.require("nic_speed", usual("nic_speed").text, "the speed from a host to its switch");
    const Given speed = known.value_or(usual("nic_speed"));
    std::vector<Bandwidth> from_hosts = hang_hosts(parse_rate(speed.text, speed.where));
    if (std::ranges::none_of(fabric_.wires, &Wire::is_trunk)) return;

    import_.assume("oversubscription", "1", "a leaf's bandwidth down for each unit up");
    const Given ratio = import_.given("oversubscription").value_or(Given{"1"});
    const double oversubscription = parse_oversubscription(ratio.text, ratio.where);
    std::vector<Bandwidth> upward = std::move(from_hosts);
    for (Bandwidth& rate : upward) rate = rate / oversubscription;
    std::vector<int> parents(fabric_.switches.size());
    for (const Wire& wire : fabric_.wires) {
      if (wire.is_trunk()) ++parents[wire.a.index];
    }
    for (const Wire& wire : fabric_.wires) {
      if (!wire.is_trunk() || upward[wire.a.index] == Bandwidth{}) continue;
      const Bandwidth share = upward[wire.a.index] / parents[wire.a.index];
      upward[wire.b.index] += share;
      topology_.links.push_back(
          {first_switch_ + wire.a.index, first_switch_ + wire.b.index, share, trunk_latency_, 1, kind_});
    }
  }

  /// A host's NICs take its leaves in turn. Returns the bandwidth into each switch.
  std::vector<Bandwidth> hang_hosts(Bandwidth speed) {
    std::vector<std::vector<int>> leaves_of(fabric_.hosts.size());
    for (const Wire& wire : fabric_.wires) {
      if (wire.a.sort != Sort::host) continue;
      if (wire.b.sort != Sort::host) {
        leaves_of[wire.a.index].push_back(wire.b.index);
        continue;
      }
      const std::vector<Socket>& here = sockets_.of_host[wire.a.index];
      const std::vector<Socket>& there = sockets_.of_host[wire.b.index];
      for (std::size_t i = 0; i < std::min(here.size(), there.size()); ++i) {
        topology_.links.push_back(
            {here[i].device, there[i].device, here[i].speed.value_or(speed), host_latency_, 1, kind_});
      }
    }
    std::vector<Bandwidth> totals(fabric_.switches.size());
    for (std::size_t host = 0; host < leaves_of.size(); ++host) {
      const std::vector<Socket>& sockets = sockets_.of_host[host];
      const std::vector<int>& leaves = leaves_of[host];
      if (sockets.empty() || leaves.empty()) continue;
      for (std::size_t i = 0; i < std::max(sockets.size(), leaves.size()); ++i) {
        const Socket& socket = sockets[i % sockets.size()];
        const int leaf = leaves[i % leaves.size()];
        topology_.links.push_back(
            {socket.device, first_switch_ + leaf, socket.speed.value_or(speed), host_latency_, 1, kind_});
        totals[leaf] += topology_.links.back().bandwidth;
      }
    }
    return totals;
  }

  const FabricSketch& fabric_;
  Machine* machine_;
  Import& import_;
  Blueprint generic_{{"generic-machine"}};
  Topology topology_;
  Sockets sockets_;
  DeviceId first_switch_ = 0;
  LinkKind kind_ = LinkKind::plain;
  Duration host_latency_;
  Duration trunk_latency_;
};

}  // namespace

Topology cluster_of(const FabricSketch& fabric, Machine* machine, Import& import) {
  import.refuse_settings({"nodes"}, "it lists its hosts; keep some with --set hosts=LIST");
  import.refuse_settings({"radix", "core_speed", "core_latency"}, "it shows the switches");
  return ClusterBuilder{fabric, machine, import}.build();
}

}  // namespace collsim::importing
