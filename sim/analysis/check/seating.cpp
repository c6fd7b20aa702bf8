#include "sim/analysis/check/seating.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/analysis/working_ranks.h"
#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/size_limits.h"

namespace collsim::checking {
namespace {

struct Host {
  std::string name;
  std::vector<const LoggedGpu*> gpus;
};

std::vector<Host> hosts_of(std::span<const LoggedGpu> gpus) {
  std::vector<Host> hosts;
  std::map<std::string_view, std::size_t> places;
  for (const LoggedGpu& gpu : gpus) {
    const auto [place, is_new] = places.try_emplace(gpu.host, hosts.size());
    if (is_new) hosts.push_back({gpu.host});
    hosts[place->second].gpus.push_back(&gpu);
  }
  return hosts;
}

/// The working ranks of each node. A topology that names no nodes is one.
std::vector<std::vector<Rank>> nodes_of(const Topology& topology) {
  std::map<int, std::vector<Rank>> by_number;
  for (const Rank rank : working_ranks(topology)) by_number[topology.devices[rank].node.value_or(0)].push_back(rank);
  std::vector<std::vector<Rank>> nodes;
  nodes.reserve(by_number.size());
  for (auto& [number, ranks] : by_number) nodes.push_back(std::move(ranks));
  return nodes;
}

std::string ranks_text(const Reading& reading) {
  if (reading.least_ranks == reading.most_ranks) return fmt::format("{} ranks", reading.least_ranks);
  if (reading.most_ranks >= most_ranks) return fmt::format("{} ranks or more", reading.least_ranks);
  return fmt::format("{} to {} ranks", reading.least_ranks, reading.most_ranks);
}

/// For a log that does not list them all.
int count_ranks(const Site& site, const Reading& reading, int per_node, Trial& trial) {
  const LoggedRun& log = trial.log;
  if (log.ranks && reading.allows(*log.ranks)) return *log.ranks;
  if (reading.least_ranks == reading.most_ranks) return reading.least_ranks;
  if (!log.gpus.empty() && reading.allows(log.gpus.back().rank + 1)) return log.gpus.back().rank + 1;
  const int fewest_nodes = (std::max(reading.least_ranks, 1) - 1) / per_node + 1;
  if (fewest_nodes == reading.most_ranks / per_node) return fewest_nodes * per_node;
  const auto ranks = static_cast<int>(working_ranks(site.topology).size());
  if (!reading.allows(ranks)) {
    throw InputError{log.where, fmt::format("the bus bandwidths are those of {}, and {} has {}; say how many ran with "
                                            "--set nodes= and --set gpus_per_node=, or with --ranks",
                                            ranks_text(reading), site.topology.name, ranks)};
  }
  trial.notes.push_back(
      fmt::format("The log does not say how many ranks ran, so all {} are assumed; give --set nodes=, --set "
                  "gpus_per_node= or --ranks.",
                  ranks));
  return ranks;
}

/// The log's own list, or else one that fills the nodes in turn.
std::vector<LoggedGpu> gpus_of(const Site& site, const Reading& reading, Trial& trial) {
  const LoggedRun& log = trial.log;
  if (const std::optional<int> size = listed_group_size(log); size && reading.allows(*size)) return log.gpus;
  auto per_node = static_cast<int>(nodes_of(site.topology).front().size());
  const int ranks = count_ranks(site, reading, per_node, trial);
  if (ranks > most_ranks)
    throw InputError{log.where, fmt::format("{} ranks are over the limit of {}", ranks, most_ranks)};
  if (log.nodes) {
    per_node = (ranks - 1) / *log.nodes + 1;
  } else if (ranks > per_node && ranks % per_node != 0) {
    throw InputError{log.where, fmt::format("{} ranks ran, which do not fill nodes of {}; give --set gpus_per_node= or "
                                            "--ranks",
                                            ranks, per_node)};
  } else if (ranks != site.topology.rank_count) {
    trial.notes.push_back(
        fmt::format("The log does not list its hosts, so up to {} ranks on each are assumed; give --set "
                    "gpus_per_node= or --ranks.",
                    per_node));
  }
  std::vector<LoggedGpu> gpus;
  gpus.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) gpus.push_back({rank, 0, std::to_string(rank / per_node), rank % per_node});
  return gpus;
}

void require_agreement(const Site& site, std::span<const Host> hosts, const Location& where) {
  const auto require = [&](std::string_view key, std::size_t logged, std::string_view what) {
    const auto is_it = [&](const Setting& setting) { return same_name(setting.key, key); };
    const auto set = std::find_if(site.settings.rbegin(), site.settings.rend(), is_it);
    if (set == site.settings.rend() || parse_positive(set->value, key, where) == static_cast<double>(logged)) return;
    throw InputError{where, fmt::format("the number of {} in this run is {}, which contradicts --set {}={}", what,
                                        logged, key, set->value)};
  };
  require("nodes", hosts.size(), "nodes");
  require("gpus_per_node",
          std::ranges::max_element(hosts, {}, [](const Host& host) { return host.gpus.size(); })->gpus.size(),
          "GPUs on a node");
}

void require_same_gpu(const Topology& topology, const LoggedRun& log) {
  const std::optional<int> own = topology.hardware.compute_capability;
  for (const LoggedGpu& gpu : log.gpus) {
    if (!own || !gpu.compute_capability || gpu.compute_capability == own) continue;
    throw InputError{
        log.where,
        fmt::format("rank {} ran on {}, of compute capability {:.1f}, and the GPUs of {} have {:.1f}; choose "
                    "the machine from `collsim list`, or give its own topology file",
                    gpu.rank, gpu.model, *gpu.compute_capability / 10.0, topology.name, *own / 10.0)};
  }
}

/// A topology with no `nodes` to set, such as a real fabric, stays as it is.
void size_topology(const Site& site, std::span<const Trial> earlier, Trial& trial) {
  if (const auto alike = std::ranges::find(earlier, trial.nodes, &Trial::nodes); alike != earlier.end()) {
    trial.topology = alike->topology;
    trial.sizing = alike->sizing;
    return;
  }
  Topology topology = site.topology;
  if (std::ssize(nodes_of(topology)) != trial.nodes && topology.devices.front().node) {
    trial.sizing = {{"nodes", std::to_string(trial.nodes)}};
    try {
      topology = site.reopen(trial.sizing);
    } catch (const InputError& error) {
      trial.sizing.clear();
      if (std::ssize(nodes_of(topology)) < trial.nodes) {
        throw InputError{trial.log.where,
                         fmt::format("this run has {} nodes, and {} has {} and can't grow as it stands: {}",
                                     trial.nodes, topology.name, nodes_of(topology).size(), error.what())};
      }
    }
  }
  site.add_faults(topology);
  trial.topology = std::make_shared<const Topology>(std::move(topology));
}

/// The node of each host: those of their names if the topology is a larger one that has them all, and else the first.
std::vector<std::vector<Rank>> nodes_for(std::span<const Host> hosts, Trial& trial) {
  const Topology& topology = *trial.topology;
  std::vector<std::vector<Rank>> nodes = nodes_of(topology);
  if (nodes.size() < hosts.size()) {
    throw InputError{trial.log.where, fmt::format("this run has {} nodes, and {} has only {} that work", hosts.size(),
                                                  topology.name, nodes.size())};
  }
  std::map<std::string_view, const std::vector<Rank>*> by_name;
  for (const std::vector<Rank>& node : nodes) {
    const std::string_view name = topology.devices[node.front()].name;
    by_name[name.substr(0, name.find('/'))] = &node;
  }
  std::vector<std::vector<Rank>> named;
  for (const Host& host : hosts) {
    if (const auto found = by_name.find(host.name); found != by_name.end()) named.push_back(*found->second);
  }
  if (named.size() == hosts.size()) return named;
  if (nodes.size() > hosts.size()) {
    trial.notes.push_back(fmt::format("{} does not name the log's hosts, so its first {} are assumed; give --ranks.",
                                      topology.name, hosts.size()));
  }
  return nodes;
}

/// Device numbers count only if they differ: a launcher that binds each process to its GPU makes them all 0.
void seat_host(const Host& host, std::span<const Rank> node, const Trial& trial, std::span<Rank> seats) {
  if (host.gpus.size() > node.size()) {
    throw InputError{
        trial.log.where,
        fmt::format("this run has {} ranks on a host, and a node of {} has {}; choose another topology, or "
                    "say what is in a fabric's hosts with --set node=",
                    host.gpus.size(), trial.topology->name, node.size())};
  }
  std::set<int> devices;
  for (const LoggedGpu* gpu : host.gpus) devices.insert(gpu->device);
  const bool has_numbers = devices.size() == host.gpus.size() && *devices.rbegin() < std::ssize(node);
  for (int place = 0; place < std::ssize(host.gpus); ++place)
    seats[host.gpus[place]->rank] = node[has_numbers ? host.gpus[place]->device : place];
}

std::vector<Rank> seats_of(std::span<const Host> hosts, std::size_t ranks, Trial& trial) {
  const Topology& topology = *trial.topology;
  if (!topology.devices.front().node) {
    if (std::vector<Rank> all = working_ranks(topology); all.size() == ranks) return all;
    throw InputError{trial.log.where, fmt::format("this run has {} ranks, and {} has {}; say which ran with --ranks",
                                                  ranks, topology.name, working_ranks(topology).size())};
  }
  const std::vector<std::vector<Rank>> nodes = nodes_for(hosts, trial);
  std::vector<Rank> seats(ranks);
  for (std::size_t host = 0; host < hosts.size(); ++host) seat_host(hosts[host], nodes[host], trial, seats);
  return seats;
}

void seat_as_given(const Site& site, const Reading& reading, Trial& trial) {
  Topology topology = site.topology;
  site.add_faults(topology);
  const std::vector<std::vector<Rank>>& groups = trial.request.participants.groups;
  const auto size = static_cast<int>(groups.front().size());
  const std::optional<int> listed = listed_group_size(trial.log);
  const Reading logged = listed && reading.allows(*listed) ? Reading{reading.collective, *listed, *listed} : reading;
  if (!logged.allows(size))
    throw InputError{trial.log.where,
                     fmt::format("this run has {}, and the options choose {}; beside --ranks, --placement or --split, "
                                 "the nodes are not taken from the log, so give --set nodes=",
                                 ranks_text(logged), size)};
  std::set<int> nodes;
  for (const std::vector<Rank>& group : groups) {
    for (const Rank rank : group) nodes.insert(topology.devices[rank].node.value_or(rank));
  }
  trial.nodes = static_cast<int>(nodes.size());
  trial.topology = std::make_shared<const Topology>(std::move(topology));
}

}  // namespace

std::optional<int> listed_group_size(const LoggedRun& run) {
  if (run.gpus.empty() || run.gpus.back().rank + 1 != std::ssize(run.gpus) || run.ranks > std::ssize(run.gpus))
    return std::nullopt;
  return static_cast<int>(std::ranges::count(run.gpus, run.gpus.front().group, &LoggedGpu::group));
}

void seat(const Site& site, const Reading& reading, std::span<const Trial> earlier, Trial& trial) {
  require_same_gpu(site.topology, trial.log);
  Participants& participants = trial.request.participants;
  if (!participants.groups.empty()) return seat_as_given(site, reading, trial);

  const std::vector<LoggedGpu> gpus = gpus_of(site, reading, trial);
  const std::vector<Host> hosts = hosts_of(gpus);
  require_agreement(site, hosts, trial.log.where);
  trial.nodes = static_cast<int>(hosts.size());
  size_topology(site, earlier, trial);

  const std::vector<Rank> seats = seats_of(hosts, gpus.size(), trial);
  std::map<int, std::vector<Rank>> groups;
  for (const LoggedGpu& gpu : gpus) groups[gpu.group].push_back(seats[gpu.rank]);
  for (auto& [number, group] : groups) participants.groups.push_back(std::move(group));
  participants.keeps_order = !std::ranges::is_sorted(seats);
}

}  // namespace collsim::checking
