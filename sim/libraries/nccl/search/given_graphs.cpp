#include "sim/libraries/nccl/search/given_graphs.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace collsim::nccl {
namespace {

using Device = GraphFile::Device;
using Numbering = std::map<Device, int>;

bool lists_heads(Algorithm algorithm) { return algorithm == Algorithm::nvls || algorithm == Algorithm::collnet_direct; }

/// Whether each route leaves by the NIC that its partner enters by.
bool come_in_swapped_pairs(const std::vector<Route>& routes) {
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if ((i ^ 1U) >= routes.size() || routes[i].exit != routes[i ^ 1U].entry) return false;
  }
  return true;
}

class GraphFitter {
 public:
  GraphFitter(const GraphFile& file, const NodePaths& paths, bool uses_network, Environment& environment)
      : paths_{paths}, uses_network_{uses_network}, environment_{environment} {
    for (const Algorithm algorithm : {Algorithm::ring, Algorithm::tree, Algorithm::collnet_chain}) {
      if (!file.graphs.contains(algorithm)) continue;
      const GraphFile::Graph& graph = file.graphs.at(algorithm);
      for (const GraphFile::Channel& channel : graph.channels) channels_.push_back(&channel);
      nic_distance_ = std::max(nic_distance_, graph.path_outside);
    }
    number_gpus();
    number_nics();
  }

  Graph fit(const GraphFile::Graph& given, Algorithm algorithm) const {
    Graph graph{{.uses_network = uses_network_,
                 .speed_inside = as_speed(given.speed_inside),
                 .speed_outside = as_speed(given.speed_outside),
                 .worst_inside = given.path_inside,
                 .worst_outside = uses_network_ ? given.path_outside : PathType::loc}};
    if (lists_heads(algorithm)) {
      graph.routes = heads_of(given);
      return graph;
    }
    const bool is_ring = algorithm == Algorithm::ring;
    for (const GraphFile::Channel& channel : given.channels) {
      graph.routes.push_back(route_of(channel));
      check_hops(channel, given.path_inside, is_ring && !uses_network_);
    }
    if (!is_ring) {
      graph.terms.figure = given.is_plain_tree || paths_.gpu_count() == 1 ? Figure::plain_tree : Figure::balanced_tree;
    } else if (given.cross_nic > 0) {
      // Older releases write 1 for both ways to cross.
      const bool may_swap = given.cross_nic == 2 || environment_.cross_nic != CrossNic::always;
      graph.terms.exits = may_swap && come_in_swapped_pairs(graph.routes) ? Exits::swapped : Exits::any;
    }
    return graph;
  }

 private:
  void warn(const std::string& text) const {
    const std::string warning = fmt::format("{}: {}", channels_.front()->where.source, text);
    if (std::ranges::count(environment_.warnings, warning) == 0) environment_.warnings.push_back(warning);
  }

  /// A job may have had any of its host's GPUs, so they count in the order of their numbers.
  void number_gpus() {
    std::set<Device> named;
    for (const GraphFile::Channel* channel : channels_) {
      if (std::ssize(channel->gpus) != paths_.gpu_count()) {
        throw InputError{channel->where,
                         fmt::format("this channel has {} GPUs, and a node of the job has {}; use the topology that "
                                     "the file was made on, or pick its GPUs with --ranks or --set gpus_per_node",
                                     channel->gpus.size(), paths_.gpu_count())};
      }
      named.insert(channel->gpus.begin(), channel->gpus.end());
    }
    auto next = named.begin();
    const bool takes_named = std::ssize(named) >= paths_.gpu_count();
    for (int gpu = 0; gpu < paths_.gpu_count(); ++gpu) gpus_[takes_named ? *next++ : gpu] = gpu;
  }

  int gpu_of(Device device, const Location& where) const {
    const auto found = gpus_.find(device);
    if (found != gpus_.end()) return found->second;
    throw InputError{where, fmt::format("GPU {:#x} is not among the {} of a node, which go from {:#x} to {:#x}", device,
                                        gpus_.size(), gpus_.begin()->first, gpus_.rbegin()->first)};
  }

  void number_nics() {
    if (!uses_network_) {
      if (std::ranges::any_of(channels_, [](const auto* channel) { return channel->entry.has_value(); }))
        warn("its NICs are left out, as the job has one node; --set nodes=N gives it more");
      return;
    }
    for (const GraphFile::Channel* channel : channels_) {
      if (channel->entry && channel->exit) continue;
      throw InputError{channel->where,
                       "the job has several nodes, so a channel needs a <net> at each end; was the file made on one?"};
    }
    if (std::ranges::all_of(channels_, [&](const auto* channel) { return fits_our_numbers(*channel); })) {
      for (int nic = 0; nic < paths_.nic_count(); ++nic) nics_[nic] = nic;
      return;
    }
    for (const auto* channel : channels_) place_nic(*channel->entry, channel->gpus.front(), channel->where);
    for (const auto* channel : channels_) place_nic(*channel->exit, channel->gpus.back(), channel->where);
    warn("its NICs are not numbered as in the topology, so each is taken for the nearest to the GPU that it feeds");
  }

  bool fits_our_numbers(const GraphFile::Channel& channel) const {
    if (std::cmp_greater_equal(std::max(*channel.entry, *channel.exit), paths_.nic_count())) return false;
    const int first = gpu_of(channel.gpus.front(), channel.where);
    return paths_.access(first, static_cast<int>(*channel.entry)).in.type <= nic_distance_;
  }

  /// A machine counts NICs that a topology leaves out, such as those for storage.
  void place_nic(Device nic, Device beside, const Location& where) {
    if (nics_.contains(nic)) return;
    const int gpu = gpu_of(beside, where);
    std::set<std::tuple<PathType, bool, int>> free;
    for (int ours = 0; ours < paths_.nic_count(); ++ours) {
      if (std::ranges::none_of(nics_, [&](const auto& taken) { return taken.second == ours; }))
        free.emplace(paths_.access(gpu, ours).in.type, paths_.nics[ours].owner != gpu, ours);
    }
    if (free.empty()) {
      throw InputError{where,
                       fmt::format("with NIC {:#x}, the file has more NICs than the {} of a node; see --set nics", nic,
                                   paths_.nic_count())};
    }
    nics_[nic] = std::get<int>(*free.begin());
  }

  Route route_of(const GraphFile::Channel& channel) const {
    Route route;
    for (const Device device : channel.gpus) {
      const int gpu = gpu_of(device, channel.where);
      if (std::ranges::count(route.gpus, gpu) > 0)
        throw InputError{channel.where, fmt::format("this channel has GPU {:#x} twice", device)};
      route.gpus.push_back(gpu);
    }
    if (!uses_network_) return route;
    route.entry = nics_.at(*channel.entry);
    route.exit = nics_.at(*channel.exit);
    if (!paths_.access(route.gpus.front(), route.entry).in.exists())
      throw InputError{channel.where, "in the topology, the first GPU of this channel has no path to its NIC"};
    return route;
  }

  void check_hops(const GraphFile::Channel& channel, PathType claimed, bool is_closed) const {
    for (std::size_t i = 1; i < channel.gpus.size() + (is_closed ? 1 : 0); ++i) {
      const Device from = channel.gpus[i - 1];
      const Device to = channel.gpus[i % channel.gpus.size()];
      const PathType type = paths_.between(gpus_.at(from), gpus_.at(to)).type;
      if (type <= PathType::nvb || (claimed > PathType::nvb && type != PathType::none)) continue;
      throw InputError{channel.where, fmt::format("this channel goes from GPU {:#x} to {:#x}, and the topology has no "
                                                  "{} between them that NCCL may use",
                                                  from, to, claimed > PathType::nvb ? "path" : "NVLink")};
    }
  }

  /// Some releases list each head several times.
  std::vector<Route> heads_of(const GraphFile::Graph& given) const {
    std::vector<Route> heads;
    for (const GraphFile::Channel& channel : given.channels) {
      const std::vector<int> head{gpu_of(channel.gpus.front(), channel.where)};
      if (std::ranges::count(heads, head, &Route::gpus) == 0) heads.push_back({head});
    }
    return heads;
  }

  const NodePaths& paths_;
  bool uses_network_;
  Environment& environment_;
  std::vector<const GraphFile::Channel*> channels_;  ///< Of the graphs that pass through every GPU.
  PathType nic_distance_ = PathType::pxb;            ///< The furthest that the file lets a GPU be from its NIC.
  Numbering gpus_;
  Numbering nics_;
};

}  // namespace

Graph fit_graph(const GraphFile& file, Algorithm algorithm, const NodePaths& paths, bool uses_network,
                Environment& environment) {
  return GraphFitter{file, paths, uses_network, environment}.fit(file.graphs.at(algorithm), algorithm);
}

}  // namespace collsim::nccl
