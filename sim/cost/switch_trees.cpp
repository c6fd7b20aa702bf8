#include "sim/cost/switch_trees.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace collsim {

SwitchTrees::SwitchTrees(const Network& network, const Schedule& schedule)
    : network_{network},
      schedule_{schedule},
      router_{network, schedule.groups(), 0, Routing::destination},
      known_(network.topology().rank_count),
      found_{schedule.parts} {}

const SwitchTree& SwitchTrees::of(int part, std::int32_t send, int root) {
  const SwitchTree*& tree = found_.at(part, send, root);
  if (tree == nullptr) tree = &find(part, send, root);
  return *tree;
}

const SwitchTree& SwitchTrees::find(int part, std::int32_t send, int root) {
  const Program::Send& operation = schedule_.parts[part].program->sends[send];
  const std::vector<Rank>& ranks = schedule_.parts[part].channel.ranks;
  ends_.clear();
  for_each_peer(operation.branches(), root, 0,
                [&](const Bindings& bindings) { ends_.push_back(ranks[bindings.peer]); });

  std::forward_list<Known>& known = known_[ranks[root]];
  auto entry = std::ranges::find(known, ends_, &Known::ends);
  if (entry == known.end()) {
    SwitchTree sum = grow(ranks[root], ends_);
    SwitchTree multicast = sum;
    for (ArcShare& share : multicast.path.shares) share.arc = reverse_of(share.arc);
    known.push_front({ends_, {std::move(multicast), std::move(sum)}});
    entry = known.begin();
  }
  return entry->trees[static_cast<int>(operation.action)];
}

/// The arcs point towards the root.
SwitchTree SwitchTrees::grow(Rank root, std::span<const Rank> ends) {
  const auto can_sum = [&](const ArcShare& share) {
    return network_.topology().devices[network_.arcs()[share.arc].to].reduces;
  };
  const bool root_sends_too = std::ranges::find(ends, root) != ends.end();
  SwitchTree tree;
  std::set<ArcId> arcs;
  std::map<DeviceId, ArcId> way_in;
  Path path;
  for (const Rank end : ends) {
    if (end == root) continue;
    path.shares.clear();
    if (router_.has_path(end, root)) router_.find_path({end, root}, {}, path);
    const auto last_able = std::find_if(path.shares.rbegin(), path.shares.rend(), can_sum);
    if (last_able == path.shares.rend()) {
      return {.obstacle = fmt::format("there is none between {} and {}", name_of(end), name_of(root))};
    }
    for (const ArcShare& share : path.shares) {
      const DeviceId device = network_.arcs()[share.arc].to;
      if (way_in.emplace(device, share.arc).first->second != share.arc && !can_sum(share)) {
        return {.obstacle = fmt::format("paths meet at {}, which can't", name_of(device))};
      }
      arcs.insert(share.arc);
    }
    for (auto stem = path.shares.rbegin(); root_sends_too && stem != last_able; ++stem)
      arcs.insert(reverse_of(stem->arc));
    tree.path.latency = std::max(tree.path.latency, path.latency);
  }
  for (const ArcId arc : arcs) tree.path.shares.push_back({arc});
  return tree;
}

std::string switch_obstacle(const Network& network, const Schedule& schedule) {
  SwitchTrees trees{network, schedule};
  for (int part = 0; part < std::ssize(schedule.parts); ++part) {
    const Program& program = *schedule.parts[part].program;
    for (std::int32_t send = 0; send < std::ssize(program.sends); ++send) {
      for (int root = 0; program.sends[send].in_switches && root < program.members; ++root) {
        if (const SwitchTree& tree = trees.of(part, send, root); !tree.obstacle.empty()) return tree.obstacle;
      }
    }
  }
  return "";
}

}  // namespace collsim
