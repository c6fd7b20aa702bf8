#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "sim/algorithms/patterns/direct.h"
#include "sim/algorithms/patterns/tree.h"
#include "sim/algorithms/patterns/two_level.h"
#include "sim/libraries/nccl/model/courses.h"
#include "sim/libraries/nccl/model/plans.h"
#include "sim/schedule/builder.h"
#include "sim/schedule/compose.h"

namespace collsim::nccl {

using namespace symbols;

namespace {

/// The ways in which an all-reduce's results spread. Members are listed node by node, the heads first; head h owns
/// slot h.
class Spreading {
 public:
  Spreading(const Course& course, int heads)
      : course_{course}, heads_{heads}, blank_{.members = static_cast<int>(course.parents.size()), .slots = heads} {
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(course.node_sizes); ++node) {
      starts_.push_back(static_cast<int>(nodes.size()));
      nodes.insert(nodes.end(), course.node_sizes[node], node);
    }
    node_ = Table{nodes}[self];
    first_ = Table{starts_}[node_];
    size_ = Table{course.node_sizes}[node_];
    position_ = self - first_;
    is_head_ = position_ < heads;
  }

  /// The first node stands for the top switch: its link then carries the data once each way, like every other's.
  Pattern through_network_switches() const {
    const auto others = static_cast<int>(starts_.size()) - 1;
    const Pairing pairing{.to = {choose(node_, 0, is_head_ * others), Table{starts_}[branch + 1] + position_},
                          .from = {choose(node_, is_head_, 0), position_}};
    return Pattern{blank_}.step(
        {.pairing = pairing, .payload = slot(smaller(position_, heads_ - 1)), .in_switches = true});
  }

  Pattern down_trees() const {
    return Pattern{blank_}.cascade({parents_to_children(course_.parents), slot(smaller(position_, heads_ - 1))});
  }

  Pattern by_multicast() const {
    const Pairing pairing{.to = {is_head_ * size_, first_ + branch}, .from = {heads_, first_ + branch}};
    return Pattern{blank_}.step({.pairing = pairing, .payload = slot(position_), .in_switches = true});
  }

  Pattern to_each_gpu() const {
    const Expr other = first_ + branch + (branch >= position_);
    return Pattern{blank_}.step(
        {{.to = {is_head_ * (size_ - 1), other}, .from = {heads_ - is_head_, other}}, slot(position_)});
  }

 private:
  const Course& course_;
  int heads_;
  Pattern blank_;
  std::vector<int> starts_;
  Expr node_;
  Expr first_;
  Expr size_;
  Expr position_;
  Expr is_head_;
};

/// The NVSwitches reach only buffers that were set up for them, so the data is copied in and out.
Pattern staged(const Pattern& pattern, const Payload& in, const Payload& out) {
  const Pattern blank{.members = pattern.members, .slots = pattern.slots};
  return pipelined(pipelined(Pattern{blank}.step(local_copy(in)), pattern), Pattern{blank}.step(local_copy(out)));
}

Pattern all_reduce_pattern(Algorithm algorithm, const Course& course, int heads) {
  const Spreading spreading{course, heads};
  Pattern spread = algorithm == Algorithm::collnet_chain ? spreading.down_trees()
                   : uses_nvls(algorithm)                ? spreading.by_multicast()
                                                         : spreading.to_each_gpu();
  if (course.node_sizes.size() > 1) {
    spread = pipelined(
        algorithm == Algorithm::nvls_tree ? spreading.down_trees() : spreading.through_network_switches(), spread);
  }
  const Pattern pattern = there_and_back(spread, pipelined);
  return uses_nvls(algorithm) ? staged(pattern, slots(heads, item), slots(heads, item)) : pattern;
}

/// Every GPU is a head.
Pattern gather_or_scatter_pattern(const Blueprint& blueprint, const Course& course) {
  const int gpus = course.node_sizes.front();
  const auto nodes = static_cast<int>(course.node_sizes.size());
  const bool is_nvls = uses_nvls(blueprint.algorithm);
  Pattern pattern = is_nvls ? multicast_all_gather(gpus) : direct_all_gather(gpus);
  if (nodes > 1) {
    pattern = two_level_all_gather(pattern, multicast_all_gather(nodes));
    pattern.lanes.push_back({pattern.lanes.front().back()});
    pattern.lanes.front().pop_back();
  }
  const bool gathers = blueprint.collective == Collective::all_gather;
  if (!gathers) pattern = reversed(pattern, Action::reduce);
  if (!is_nvls) return pattern;
  const Payload all = slots(pattern.slots, item);
  return gathers ? staged(pattern, slot(self), all) : staged(pattern, all, slot(self));
}

/// NVLSTree's two trees have one shape, if the nodes are taken in the trees' own order.
std::vector<int> node_order(const Blueprint& blueprint, int channel) {
  const Communicator& communicator = blueprint.communicator;
  std::vector<int> nodes(communicator.profile().nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  if (blueprint.algorithm == Algorithm::nvls_tree) {
    std::ranges::transform(course_of(communicator.nvls_tree(0, channel)).channel.ranks, nodes.begin(),
                           [&](Rank head) { return communicator.node_of(head); });
  }
  return nodes;
}

void add_node(const Blueprint& blueprint, int channel, int node, Course& course) {
  const Communicator& communicator = blueprint.communicator;
  std::vector<Rank>& ranks = course.channel.ranks;
  const auto first = static_cast<int>(ranks.size());
  const bool is_chain = blueprint.algorithm == Algorithm::collnet_chain;
  const auto add = [&](Rank gpu, DeviceId nic) {
    if (std::find(ranks.begin() + first, ranks.end(), gpu) != ranks.end()) return;
    const auto member = static_cast<int>(ranks.size());
    course.parents.push_back(is_chain ? std::max(member - 1, first) : member);
    course.channel.nics.push_back(nic == no_device ? NicPins{} : NicPins{nic, nic});
    ranks.push_back(gpu);
  };
  if (is_chain) {
    for (const Rank gpu : communicator.passage(Algorithm::collnet_chain, channel, node).gpus) add(gpu, no_device);
  } else {
    for (const Head& head : communicator.heads(blueprint.algorithm, node, channel)) add(head.gpu, head.nic);
    for (const Rank gpu : communicator.ranks_of(node)) add(gpu, no_device);
  }
  course.node_sizes.push_back(static_cast<int>(ranks.size()) - first);
}

Course nodes_course(const Blueprint& blueprint, int channel, int heads) {
  Course course;
  for (const int node : node_order(blueprint, channel)) add_node(blueprint, channel, node, course);
  if (blueprint.algorithm != Algorithm::nvls_tree) return course;

  std::unordered_map<Rank, int> members;
  for (int member = 0; member < std::ssize(course.parents); ++member) members[course.channel.ranks[member]] = member;
  for (int head = 0; head < heads; ++head) {
    for (const Branch& edge : blueprint.communicator.nvls_tree(head, channel).branches)
      course.parents[members.at(edge.up.from)] = members.at(edge.up.to);
  }
  return course;
}

}  // namespace

Plan tree_plan(const Blueprint& blueprint) {
  // Half of a block serves the way up, and half the way down. That tells where threads wait on loads from the host.
  const Crew crew = blueprint.communicator.profile().tree.path_inside >= PathType::phb ? Crew::split : Crew::whole;
  return on_courses(
      blueprint, crew, [&](int channel) { return course_of(blueprint.communicator.tree(channel)); },
      [](const Course& course) { return build(tree_all_reduce(Tree{course.parents})); });
}

Plan switch_plan(const Blueprint& blueprint) {
  const Algorithm algorithm = blueprint.algorithm;
  const bool is_chain = algorithm == Algorithm::collnet_chain;
  const int heads = is_chain ? 1 : static_cast<int>(blueprint.communicator.heads(algorithm, 0).size());
  // Channels differ only in their tree, and where a GPU has several NICs, in those.
  std::map<std::vector<int>, Course> known;
  const auto course_of_channel = [&](int channel) {
    if (is_chain) return nodes_course(blueprint, channel, heads);
    std::vector<int> key{channel % 2};
    for (const Head& head : blueprint.communicator.heads(algorithm, 0, channel)) key.push_back(head.nic);
    const auto [entry, is_new] = known.try_emplace(key);
    if (is_new) entry->second = nodes_course(blueprint, channel, heads);
    return entry->second;
  };
  return on_courses(blueprint, uses_nvls(algorithm) ? Crew::nvls : Crew::whole, course_of_channel,
                    [&](const Course& course) {
                      return build(has_blocks(blueprint.collective) ? gather_or_scatter_pattern(blueprint, course)
                                                                    : all_reduce_pattern(algorithm, course, heads));
                    });
}

}  // namespace collsim::nccl
