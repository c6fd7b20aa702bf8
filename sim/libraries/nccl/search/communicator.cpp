#include "sim/libraries/nccl/search/communicator.h"

#include <numeric>
#include <utility>

#include "sim/algorithms/double_binary_tree.h"
#include "sim/algorithms/patterns/tree.h"
#include "sim/libraries/nccl/search/channels.h"
#include "sim/libraries/nccl/search/graph_dump.h"
#include "sim/libraries/nccl/search/nodes.h"

namespace collsim::nccl {
namespace {

struct NodeInTree {
  int parent = 0;               ///< The root is its own.
  bool is_lower_child = false;  ///< Whether it comes before its parent in the tree's own order.
};

std::vector<NodeInTree> tree_over_nodes(int count, bool is_second) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (is_second) order = complementary_order(std::move(order));
  const Tree tree = binary_tree(count);
  std::vector<NodeInTree> nodes(count);
  for (int member = 0; member < count; ++member)
    nodes[order[member]] = {order[tree.parents[member]], member < tree.parents[member]};
  return nodes;
}

Branch branch_between(const Nodes& nodes, Head child, Head parent) {
  return {nodes.hop(child.gpu, parent.gpu, child.nic, parent.nic),
          nodes.hop(parent.gpu, child.gpu, parent.nic, child.nic)};
}

Head head_of(const Nodes& nodes, Algorithm algorithm, int node, int head, int channel) {
  const NodePlan& plan = nodes.plan_of(node);
  const int gpu = plan.graph_of(algorithm).routes[head].gpus.front();
  const int nic = nodes.size() > 1 ? plan.paths.own_nic(gpu, channel / 2) : no_nic;
  return {nodes.survey().device(node, gpu), nodes.nic_device(node, nic)};
}

}  // namespace

struct Communicator::State {
  State(const ArcGraph& graph, std::span<const Rank> ranks, Environment given)
      : environment{std::move(given)},
        group{ranks.begin(), ranks.end()},
        nodes{graph, group, environment},
        logged{environment.log ? std::optional{fit_log(*environment.log, nodes, group, environment.warnings)}
                               : std::nullopt},
        channels{lay_out_channels(nodes.plans(), static_cast<int>(group.size()), nodes.size(), environment, logged)} {
    if (environment.wants_collnet(nodes.size()) && !channels.profile.has_collnet()) {
      environment.warnings.emplace_back(
          "NCCL_COLLNET_ENABLE=1 has no effect: it needs RDMA, and switches that sum (--set sharp=true)");
    }
  }

  const Route& route_of(Algorithm algorithm, int original, int node) const {
    if (logged && algorithm == Algorithm::ring) return logged->channels[original].ring[node];
    if (logged && algorithm == Algorithm::tree) return logged->channels[original].tree[node];
    const Graph& graph = nodes.plan_of(node).graph_of(algorithm);
    int index = original % channels.routes;
    // A route leaves by the NIC that its partner enters by, so odd nodes take the partner, and each hop keeps to its
    // rail.
    if (graph.terms.exits == Exits::swapped && channels.routes % 2 == 0 && node % 2 == 1) index ^= 1;
    return graph.routes[index % graph.size()];
  }

  bool has_second_tree(int original) const {
    return logged ? logged->channels[original].has_second_tree : original >= channels.routes;
  }

  Environment environment;
  std::vector<Rank> group;
  Nodes nodes;
  std::optional<LoggedChannels> logged;
  Channels channels;
};

Communicator::Communicator(const ArcGraph& graph, std::span<const Rank> group, Environment environment)
    : state_{std::make_unique<const State>(graph, group, std::move(environment))} {}
Communicator::Communicator(Communicator&& other) noexcept = default;
Communicator& Communicator::operator=(Communicator&& other) noexcept = default;
Communicator::~Communicator() = default;

const Environment& Communicator::environment() const { return state_->environment; }
const Profile& Communicator::profile() const { return state_->channels.profile; }
const std::vector<std::string>& Communicator::warnings() const { return state_->environment.warnings; }
std::span<const Rank> Communicator::group() const { return state_->group; }
int Communicator::node_of(Rank rank) const { return state_->nodes.survey().node_of[rank]; }
std::span<const Rank> Communicator::ranks_of(int node) const { return state_->nodes.survey().ranks_of(node); }
int Communicator::original_of(int channel) const { return state_->channels.originals[channel]; }

GraphFile Communicator::graph_file() const {
  const Nodes& nodes = state_->nodes;
  return graph_file_of(nodes.plan_of(0), nodes.graph_of(0), nodes.size() > 1);
}

bool Communicator::has_one_kind_of_node() const { return state_->nodes.plans().size() == 1; }

Passage Communicator::passage(Algorithm algorithm, int channel, int node) const {
  const Nodes& nodes = state_->nodes;
  const Route& route = state_->route_of(algorithm, original_of(channel), node);
  Passage passage{{}, nodes.nic_device(node, route.entry), nodes.nic_device(node, route.exit)};
  passage.gpus.reserve(route.gpus.size());
  for (const int gpu : route.gpus) passage.gpus.push_back(nodes.survey().device(node, gpu));
  return passage;
}

std::vector<Hop> Communicator::ring(int channel) const {
  std::vector<Hop> hops;
  if (profile().ranks == 1) return hops;
  hops.reserve(profile().ranks);
  Passage here = passage(Algorithm::ring, channel, 0);
  for (int node = 0; node < profile().nodes; ++node) {
    Passage next = passage(Algorithm::ring, channel, (node + 1) % profile().nodes);
    for (std::size_t i = 1; i < here.gpus.size(); ++i) hops.push_back(hop(here.gpus[i - 1], here.gpus[i]));
    hops.push_back(hop(here.gpus.back(), next.gpus.front(), here.exit_nic, next.entry_nic));
    here = std::move(next);
  }
  return hops;
}

ChannelTree Communicator::tree(int channel) const {
  const std::vector<NodeInTree> places =
      tree_over_nodes(profile().nodes, state_->has_second_tree(original_of(channel)));
  ChannelTree tree;
  tree.branches.reserve(profile().ranks - 1);
  for (int node = 0; node < profile().nodes; ++node) {
    const Passage chain = passage(Algorithm::tree, channel, node);
    if (places[node].parent == node) {
      tree.root = chain.gpus.front();
    } else {
      const Passage above = passage(Algorithm::tree, channel, places[node].parent);
      const bool takes_second = places[node].is_lower_child && !profile().tree.is_plain_tree;
      const Head parent = takes_second ? Head{above.gpus[1], above.exit_nic} : Head{above.gpus[0], above.entry_nic};
      tree.branches.push_back(branch_between(state_->nodes, {chain.gpus.front(), chain.entry_nic}, parent));
    }
    for (std::size_t i = 1; i < chain.gpus.size(); ++i) {
      tree.branches.push_back(branch_between(state_->nodes, {chain.gpus[i]}, {chain.gpus[i - 1]}));
    }
  }
  return tree;
}

std::vector<Head> Communicator::heads(Algorithm algorithm, int node, int channel) const {
  std::vector<Head> heads(profile().graph_of(algorithm).routes);
  for (int head = 0; head < std::ssize(heads); ++head)
    heads[head] = head_of(state_->nodes, algorithm, node, head, channel);
  return heads;
}

ChannelTree Communicator::nvls_tree(int head, int channel) const {
  const std::vector<NodeInTree> places = tree_over_nodes(profile().nodes, channel % 2 == 1);
  const auto head_in = [&](int node) { return head_of(state_->nodes, Algorithm::nvls_tree, node, head, channel); };
  ChannelTree tree;
  for (int node = 0; node < profile().nodes; ++node) {
    if (places[node].parent == node) {
      tree.root = head_in(node).gpu;
    } else {
      tree.branches.push_back(branch_between(state_->nodes, head_in(node), head_in(places[node].parent)));
    }
  }
  return tree;
}

Hop Communicator::hop(Rank from, Rank to, DeviceId out_nic, DeviceId in_nic) const {
  return state_->nodes.hop(from, to, out_nic, in_nic);
}

Hop Communicator::p2p_hop(Rank from, Rank to, int channel) const { return state_->nodes.p2p_hop(from, to, channel); }

}  // namespace collsim::nccl
