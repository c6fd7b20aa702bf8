#include "sim/formats/topologies/fabric/hosts.h"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include <fmt/core.h>

#include "sim/formats/topologies/fabric/hostlist.h"
#include "sim/topology/node.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

std::vector<int> hosts_named(const FabricSketch& fabric, const Given& list) {
  std::unordered_map<std::string_view, int> numbers;
  for (const FabricSketch::Host& host : fabric.hosts) numbers.emplace(host.name, numbers.size());
  std::vector<int> kept;
  for (const std::string& name : expand_hostlist(list.text, list.where)) {
    const auto host = numbers.find(name);
    if (host == numbers.end()) refuse_unknown("host", name, names_in(fabric.hosts), list.where);
    kept.push_back(host->second);
  }
  if (kept.empty()) refuse_unknown("host", list.text, names_in(fabric.hosts), list.where);
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

/// An adapter with no host's name is most likely one of several, or a storage server's, so it gets no machine.
std::vector<int> choose_hosts(const FabricSketch& fabric, bool has_machine, Import& import) {
  if (const std::optional<Given> list = import.given("hosts")) return hosts_named(fabric, *list);
  const bool keeps_unnamed = !has_machine || !fabric.hosts.front().is_named;
  std::vector<int> kept;
  for (int number = 0; number < std::ssize(fabric.hosts); ++number) {
    const FabricSketch::Host& host = fabric.hosts[number];
    if (host.is_named || keeps_unnamed) kept.push_back(number);
    if (!host.is_named)
      import.remark(
          keeps_unnamed ? "adapters that name no host, each taken for one" : "adapters that name no host, left out",
          host.name);
  }
  return kept;
}

class HostPlacer {
 public:
  HostPlacer(const FabricSketch& fabric, std::vector<int> kept, Import& import, Topology& topology)
      : fabric_{fabric},
        kept_{std::move(kept)},
        import_{import},
        topology_{topology},
        adapters_of_(fabric.hosts.size()) {
    sockets_.of_host.resize(fabric.hosts.size());
    sockets_.of_adapter.resize(fabric.adapters.size());
    for (int i = 0; i < std::ssize(fabric.adapters); ++i) adapters_of_[fabric.adapters[i].host].push_back(i);
    check_adapter_counts();
  }

  Sockets place_ranks(NameBook& names) && {
    topology_.rank_count = count();
    for (Rank rank = 0; rank < count(); ++rank) {
      topology_.devices.push_back({names.enter(fabric_.hosts[kept_[rank]].name), DeviceKind::rank, rank});
      sockets_.of_host[kept_[rank]] = {{rank}};
    }
    for (Rank rank = 0; rank < count(); ++rank) {
      for (const int adapter : adapters_of_[kept_[rank]]) {
        sockets_.of_adapter[adapter] = std::ssize(topology_.devices);
        const std::string name = fmt::format("{}/{}", topology_.devices[rank].name, fabric_.adapters[adapter].name);
        topology_.devices.push_back({names.enter(name), DeviceKind::nic, rank});
      }
    }
    return std::move(sockets_);
  }

  Sockets place_machines(const Machine& machine, NameBook& names) && {
    const Topology& node = machine.node;
    const std::int64_t hosts = count();
    make_room(topology_, {hosts * std::ssize(node.devices), hosts * std::ssize(node.links)}, {import_.source()});
    repeat_node(node, count(), topology_);
    for (int copy = 0; copy < count(); ++copy) {
      const int host = kept_[copy];
      const std::string prefix = names.enter(fabric_.hosts[host].name) + '/';
      for (DeviceId id = 0; id < std::ssize(node.devices); ++id) {
        topology_.devices[id_in_cluster(node, id, copy, count())].name = prefix + node.devices[id].name;
      }
      for (const Machine::Port& port : machine.ports)
        sockets_.of_host[host].push_back({id_in_cluster(node, port.device, copy, count()), port.speed});
      if (fabric_.shows_cables) match_adapters(machine, host);
    }
    add_racks_of(machine);
    return std::move(sockets_);
  }

 private:
  int count() const { return static_cast<int>(kept_.size()); }

  void check_adapter_counts() {
    std::map<std::size_t, int> tally;
    for (const int host : kept_) tally[adapters_of_[host].size()] += fabric_.hosts[host].is_named ? 1 : 0;
    const std::size_t usual = std::ranges::max_element(tally, {}, [](const auto& row) {
                                return std::pair{row.second, row.first};
                              })->first;
    for (const int host : kept_) {
      if (!fabric_.hosts[host].is_named || adapters_of_[host].size() == usual) continue;
      import_.remark(fmt::format("hosts with other than the usual {} adapters", usual),
                     fmt::format("{} ({})", fabric_.hosts[host].name, adapters_of_[host].size()));
    }
  }

  /// By name where the machine knows its NICs' names, or else evenly and in order.
  void match_adapters(const Machine& machine, int host) {
    const std::vector<int>& adapters = adapters_of_[host];
    const std::vector<Socket>& sockets = sockets_.of_host[host];
    const auto port_named = [&](int adapter) {
      const auto is_it = [&](const Machine::Port& port) {
        return machine.node.devices[port.device].name == fabric_.adapters[adapter].name;
      };
      return static_cast<std::size_t>(std::ranges::find_if(machine.ports, is_it) - machine.ports.begin());
    };
    const auto matches = static_cast<std::size_t>(
        std::ranges::count_if(adapters, [&](int adapter) { return port_named(adapter) < sockets.size(); }));
    const bool by_name = machine.has_real_names && matches == std::min(adapters.size(), sockets.size());
    for (std::size_t i = 0; i < adapters.size(); ++i) {
      const std::size_t port = by_name ? port_named(adapters[i]) : std::max(i, i * sockets.size() / adapters.size());
      if (port < sockets.size()) {
        sockets_.of_adapter[adapters[i]] = sockets[port].device;
      } else {
        import_.remark("adapters that the node has no NIC for, left out",
                       fmt::format("{}/{}", fabric_.hosts[host].name, fabric_.adapters[adapters[i]].name));
      }
    }
    if (adapters.size() < sockets.size()) {
      import_.remark(fmt::format("hosts with cables to fewer than the node's {} NICs", sockets.size()),
                     fabric_.hosts[host].name);
    }
  }

  void add_racks_of(const Machine& machine) {
    const Rack rack = machine.blueprint.rack();
    if (rack.nvswitches == 0) return;
    const int gpus = machine.node.rank_count;
    make_room(topology_, rack.parts(count(), gpus), {import_.source()});
    if (fabric_.blocks.empty()) {
      import_.assume("nodes_per_rack", std::to_string(rack.nodes), "how many hosts in a row share a rack");
      return add_racks(rack, gpus, topology_);
    }
    for (int block = 0; block < std::ssize(fabric_.blocks); ++block) {
      std::vector<Rank> ranks;
      for (const int host : fabric_.blocks[block]) {
        const auto copy = std::ranges::lower_bound(kept_, host);
        if (copy == kept_.end() || *copy != host) continue;
        for (int gpu = 0; gpu < gpus; ++gpu) ranks.push_back(static_cast<int>(copy - kept_.begin()) * gpus + gpu);
      }
      if (!ranks.empty()) add_rack(rack, block, ranks, topology_);
    }
  }

  const FabricSketch& fabric_;
  std::vector<int> kept_;  ///< In order.
  Import& import_;
  Topology& topology_;
  std::vector<std::vector<int>> adapters_of_;
  Sockets sockets_;
};

}  // namespace

Sockets add_hosts(const FabricSketch& fabric, const Machine* machine, NameBook& names, Import& import,
                  Topology& topology) {
  std::vector<int> kept = choose_hosts(fabric, machine != nullptr, import);
  const std::int64_t ranks = std::ssize(kept) * (machine == nullptr ? 1 : machine->node.rank_count);
  if (ranks > most_ranks)
    throw InputError{{import.source()}, fmt::format("this makes {} ranks; the limit is {}", ranks, most_ranks)};
  HostPlacer placer{fabric, std::move(kept), import, topology};
  return machine == nullptr ? std::move(placer).place_ranks(names) : std::move(placer).place_machines(*machine, names);
}

}  // namespace collsim::importing
