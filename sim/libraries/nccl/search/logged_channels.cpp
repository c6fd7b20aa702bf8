#include "sim/libraries/nccl/search/logged_channels.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

namespace collsim::nccl {
namespace {

/// GPUs of one node, by their places in it.
using Order = std::vector<int>;

constexpr int nobody = -1;

bool may_have(const ChannelLog::Rings& communicator, int ranks) {
  if (communicator.owner.ranks) return *communicator.owner.ranks == ranks;
  const auto listed = std::ssize(communicator.rings.front().ranks);
  return listed == ranks || (listed >= ChannelLog::shortest_cut && listed < ranks);
}

const ChannelLog::Rings& communicator_of(const ChannelLog& log, int ranks, int nodes) {
  std::set<std::string> shapes;
  for (const ChannelLog::Rings& communicator : log.communicators) {
    const ChannelLog::Owner& owner = communicator.owner;
    if (may_have(communicator, ranks) && owner.nodes.value_or(nodes) == nodes) return communicator;
    shapes.insert(fmt::format("{} ranks{}", owner.ranks.value_or(std::ssize(communicator.rings.front().ranks)),
                              owner.nodes ? fmt::format(" in {} nodes", *owner.nodes) : ""));
  }
  throw InputError{
      log.communicators.front().rings.front().where,
      fmt::format("the log has channels for {}, and the job has {} ranks in {} nodes; make them agree with "
                  "--set nodes, --set gpus_per_node or --ranks",
                  fmt::join(shapes, " and for "), ranks, nodes)};
}

/// Those of `model`, in its order, and then any others below `count`, that `known` lacks.
Order missing_from(const Order& known, Order model, int count) {
  for (int gpu = 0; gpu < count; ++gpu) model.push_back(gpu);
  Order missing;
  for (const int gpu : model) {
    if (gpu < count && std::ranges::count(known, gpu) + std::ranges::count(missing, gpu) == 0) missing.push_back(gpu);
  }
  return missing;
}

class LogFitter {
 public:
  LogFitter(const ChannelLog& log, const Nodes& nodes, std::span<const Rank> group)
      : nodes_{nodes},
        group_{group},
        communicator_{communicator_of(log, static_cast<int>(group.size()), nodes.size())},
        trees_(group.size()) {
    for (const ChannelLog::Trees& trees : log.trees) {
      if (is_ours(trees) && trees_[trees.rank] == nullptr) trees_[trees.rank] = &trees;
    }
  }

  LoggedChannels fit(std::vector<std::string>& warnings) {
    const std::vector<ChannelLog::Ring>& rings = communicator_.rings;
    if (std::ssize(rings) < communicator_.announced.value_or(0)) {
      throw InputError{rings.back().where, fmt::format("only {} of {} channels are listed; is the log cut short?",
                                                       rings.size(), *communicator_.announced)};
    }
    check_hosts();
    for (const ChannelLog::Ring& ring : rings) shown_.push_back(orders_in(ring));

    fitted_.nvls_channels = communicator_.owner.nvls_channels;
    fitted_.channels.resize(rings.size());
    for (std::size_t channel = 0; channel < rings.size(); ++channel) {
      lay_ring(channel);
      lay_tree(channel);
    }
    if (nodes_.size() > 1) choose_nics();

    const std::string& path = rings.front().where.source;
    if (rings.front().ranks.size() < group_.size()) {
      warnings.push_back(fmt::format("{} lists only the first {} ranks of a ring; the rest is assumed to go alike",
                                     path, rings.front().ranks.size()));
    }
    if (lacks_trees_)
      warnings.push_back(path + " shows no whole node's trees, which are assumed to pass the GPUs as the rings do");
    return std::move(fitted_);
  }

 private:
  int node_of(int number) const { return nodes_.survey().node_of[group_[number]]; }
  int gpus_in(int node) const { return nodes_.plan_of(node).paths.gpu_count(); }
  bool is_whole(const Order& order, int node) const { return std::ssize(order) == gpus_in(node); }

  int gpu_of(int number) const { return nodes_.survey().gpu_of(group_[number]); }

  bool is_ours(const ChannelLog::Trees& trees) const {
    const auto ranks = static_cast<int>(group_.size());
    const std::string& id = communicator_.owner.id;
    return trees.owner.ranks.value_or(ranks) == ranks &&
           (trees.owner.id.empty() || id.empty() || trees.owner.id == id) &&
           trees.parents.size() == communicator_.rings.size() && trees.rank < ranks &&
           std::ranges::max(trees.parents) < ranks;
  }

  /// Older logs don't count their nodes, but each line names its host.
  void check_hosts() const {
    std::map<std::pair<int, int>, const ChannelLog::Trees*> firsts;
    for (const ChannelLog::Trees* trees : trees_) {
      if (trees == nullptr || trees->host.empty()) continue;
      const int node = node_of(trees->rank);
      const int host = nodes_.graph_of(node).vertices[gpu_of(trees->rank)].host;
      const ChannelLog::Trees* first = firsts.try_emplace({node, host}, trees).first->second;
      if (first->host == trees->host) continue;
      throw InputError{{communicator_.rings.front().where.source, trees->line},
                       fmt::format("ranks {} and {} ran on {} and {}, and the topology has them in one node; see --set "
                                   "gpus_per_node",
                                   first->rank, trees->rank, first->host, trees->host)};
    }
  }

  /// By node, as far as the list goes. A ring starts within node 0, and ends there.
  std::vector<Order> orders_in(const ChannelLog::Ring& ring) const {
    const std::size_t listed = ring.ranks.size();
    if (listed > group_.size() || (listed < group_.size() && listed < ChannelLog::shortest_cut))
      throw InputError{ring.where, fmt::format("this ring has {} ranks, not {}; is it torn?", listed, group_.size())};
    std::vector<Order> orders(nodes_.size());
    std::set<int> seen;
    int node = 0;
    std::ptrdiff_t returned = 0;
    for (const int number : ring.ranks) {
      if (number >= std::ssize(group_) || !seen.insert(number).second)
        throw InputError{ring.where, fmt::format("rank {} is there twice, or is not below {}", number, group_.size())};
      const bool may_leave = node == 0 ? returned == 0 : is_whole(orders[node], node);
      if (node_of(number) != node && !(may_leave && node_of(number) == (node + 1) % nodes_.size())) {
        throw InputError{ring.where,
                         fmt::format("at rank {}, this ring does not take the topology's nodes whole and in "
                                     "turn; did the job have {} ranks a node?",
                                     number, gpus_in(node))};
      }
      const bool is_back = node_of(number) == 0 && (node != 0 || returned > 0);
      node = node_of(number);
      orders[node].insert(is_back ? orders[node].begin() + returned++ : orders[node].end(), gpu_of(number));
    }
    return orders;
  }

  /// A list that was cut short lacks the way into node 0. Where rings come in pairs, another channel shows it.
  Order first_nodes_order(std::size_t channel) const {
    const Order& end = shown_[channel].front();
    for (std::size_t turn = 0; turn < shown_.size() && !is_whole(end, 0); ++turn) {
      for (const Order& order : shown_[(channel + turn) % shown_.size()]) {
        if (is_whole(order, 0) && std::equal(end.rbegin(), end.rend(), order.rbegin())) return order;
      }
    }
    const bool is_alone = nodes_.size() == 1;
    Order order = missing_from(end, is_alone ? Order{} : shown_[channel][1], gpus_in(0));
    order.insert(is_alone ? order.begin() : order.end(), end.begin(), end.end());
    return order;
  }

  /// Odd and even nodes may differ, so each goes like the one two before it.
  Order completed(Order start, const std::vector<Route>& earlier) const {
    const std::size_t node = earlier.size();
    const Order rest = missing_from(start, earlier[node < 2 ? 0 : node - 2].gpus, gpus_in(static_cast<int>(node)));
    start.insert(start.end(), rest.begin(), rest.end());
    return start;
  }

  void lay_ring(std::size_t channel) {
    std::vector<Route>& ring = fitted_.channels[channel].ring;
    ring.push_back({first_nodes_order(channel)});
    for (int node = 1; node < nodes_.size(); ++node) ring.push_back({completed(shown_[channel][node], ring)});
  }

  /// By node: from the GPU whose parent is elsewhere, as far as the log shows.
  std::vector<Order> chains_in(std::size_t channel) const {
    std::vector<int> heads(nodes_.size(), nobody);
    std::vector<int> below(group_.size(), nobody);
    for (const ChannelLog::Trees* trees : trees_) {
      if (trees == nullptr) continue;
      const int parent = trees->parents[channel];
      if (parent != nobody && node_of(parent) == node_of(trees->rank)) {
        below[parent] = trees->rank;
      } else {
        heads[node_of(trees->rank)] = trees->rank;
      }
    }
    std::vector<Order> chains(nodes_.size());
    for (int node = 0; node < nodes_.size(); ++node) {
      for (int number = heads[node]; number != nobody; number = below[number]) chains[node].push_back(gpu_of(number));
    }
    return chains;
  }

  void lay_tree(std::size_t channel) {
    LoggedChannels::Channel& laid = fitted_.channels[channel];
    const std::vector<Order> chains = chains_in(channel);
    const Order& longest = *std::ranges::max_element(chains, {}, &Order::size);
    const bool is_shown = std::ssize(longest) >= gpus_in(0);
    lacks_trees_ = lacks_trees_ || !is_shown;
    for (int node = 0; node < nodes_.size(); ++node) {
      const Order& model = is_whole(chains[node], node) ? chains[node] : longest;
      laid.tree.push_back({is_shown ? missing_from({}, model, gpus_in(node)) : laid.ring[node].gpus});
    }
    laid.has_second_tree = 2 * channel >= fitted_.channels.size();
    for (const ChannelLog::Trees* trees : trees_) {
      if (trees == nullptr || nodes_.size() == 1) continue;
      const int parent = trees->parents[channel];
      if (parent == nobody) {
        laid.has_second_tree = node_of(trees->rank) != 0;
      } else if (is_shown && node_of(parent) != node_of(trees->rank)) {
        note_branch(trees->rank, parent, laid);
      }
    }
  }

  /// In a balanced tree, a node such as 1 hangs on the second GPU of its parent, as it comes before it.
  void note_branch(int child, int parent, const LoggedChannels::Channel& laid) {
    if (gpu_of(parent) != laid.tree[node_of(parent)].gpus.front()) {
      fitted_.is_plain_tree = false;
    } else if (node_of(child) == 1 && node_of(parent) == 2) {
      fitted_.is_plain_tree = fitted_.is_plain_tree.value_or(true);
    }
  }

  /// A log's numbers for NICs count some that a topology leaves out, so each channel enters by its first GPU's own.
  void choose_entries(std::vector<Route> LoggedChannels::Channel::*routes) {
    for (int node = 0; node < nodes_.size(); ++node) {
      std::vector<int> turns(gpus_in(node));
      for (LoggedChannels::Channel& channel : fitted_.channels) {
        Route& route = (channel.*routes)[node];
        route.entry = nodes_.plan_of(node).paths.own_nic(route.gpus.front(), turns[route.gpus.front()]++);
      }
    }
  }

  /// `wanted` if the GPU is near enough to it, and otherwise the GPU's own.
  int exit_for(int node, int gpu, int wanted, PathType furthest) const {
    const NodePaths& paths = nodes_.plan_of(node).paths;
    return wanted < paths.nic_count() && paths.access(gpu, wanted).out.type <= furthest ? wanted
                                                                                        : paths.own_nic(gpu, 0);
  }

  void choose_nics() {
    choose_entries(&LoggedChannels::Channel::ring);
    choose_entries(&LoggedChannels::Channel::tree);
    for (LoggedChannels::Channel& channel : fitted_.channels) {
      for (int node = 0; node < nodes_.size(); ++node) {
        Route& ring = channel.ring[node];
        ring.exit = exit_for(node, ring.gpus.back(), channel.ring[(node + 1) % nodes_.size()].entry, PathType::pxn);
        Route& chain = channel.tree[node];
        chain.exit = exit_for(node, chain.gpus[1 % chain.gpus.size()], chain.entry, PathType::p2c);
      }
    }
  }

  const Nodes& nodes_;
  std::span<const Rank> group_;
  const ChannelLog::Rings& communicator_;
  std::vector<const ChannelLog::Trees*> trees_;  ///< By NCCL's rank; null where the log has none.
  std::vector<std::vector<Order>> shown_;        ///< Of the rings, by channel and node.
  LoggedChannels fitted_;
  bool lacks_trees_ = false;
};

}  // namespace

LoggedChannels fit_log(const ChannelLog& log, const Nodes& nodes, std::span<const Rank> group,
                       std::vector<std::string>& warnings) {
  return LogFitter{log, nodes, group}.fit(warnings);
}

}  // namespace collsim::nccl
