#include "sim/libraries/nccl/search/log.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/core/names.h"

namespace collsim::nccl {
namespace {

constexpr int nobody = -1;
constexpr int most_ranks_shown = 20;

/// NCCL's number for each rank of the group.
std::vector<int> numbers_of(std::span<const Rank> group) {
  std::vector<int> numbers(std::ranges::max(group) + 1);
  for (int number = 0; number < std::ssize(group); ++number) numbers[group[number]] = number;
  return numbers;
}

void add_patterns(const Profile& profile, std::vector<std::string>& lines) {
  const auto add = [&](int pattern, std::string_view name, const GraphProfile& graph) {
    if (graph.routes == 0) return;
    lines.push_back(fmt::format("Pattern {} ({}), nChannels {}, bw {:g}/{:g}, type {}/{}", pattern, name, graph.routes,
                                in_gigabytes_per_second(graph.speed_inside),
                                in_gigabytes_per_second(graph.speed_outside),
                                name_of(path_type_names, graph.path_inside),
                                profile.nodes > 1 ? name_of(path_type_names, graph.path_outside) : "PIX"));
  };
  add(4, "ring", profile.ring);
  add(profile.tree.is_plain_tree ? 3 : 1, profile.tree.is_plain_tree ? "plain tree" : "balanced tree", profile.tree);
  add(3, "CollNet chain", profile.collnet_chain);
  add(5, "NVLS", profile.nvls);
}

/// The start of a ring, from NCCL's rank 0.
std::string ring_text(const Communicator& communicator, int channel, const std::vector<int>& numbers) {
  const Profile& profile = communicator.profile();
  const int shown = std::min(most_ranks_shown, profile.ranks);
  std::vector<int> ring;
  for (int node = 0; std::ssize(ring) < shown; node = (node + 1) % profile.nodes) {
    for (const Rank rank : communicator.passage(Algorithm::ring, channel, node).gpus) {
      if (numbers[rank] == 0 || !ring.empty()) ring.push_back(numbers[rank]);
    }
  }
  ring.resize(shown);
  return fmt::format("{}{}", fmt::join(ring, " "), shown < profile.ranks ? " ..." : "");
}

/// Reads children->self->parent. The child in the same node comes first.
std::string tree_text(const Communicator& communicator, int channel, const std::vector<int>& numbers) {
  int parent = nobody;
  std::vector<int> children;
  for (const Branch& branch : communicator.tree(channel).branches) {
    if (numbers[branch.up.from] == 0) parent = numbers[branch.up.to];
    if (numbers[branch.up.to] == 0) children.push_back(numbers[branch.up.from]);
  }
  children.resize(3, nobody);
  return fmt::format("{}->0->{}", fmt::join(children, "/"), parent);
}

}  // namespace

std::vector<std::string> log_lines(const Communicator& communicator) {
  const Profile& profile = communicator.profile();
  const std::vector<int> numbers = numbers_of(communicator.group());
  std::vector<std::string> lines;
  add_patterns(profile, lines);
  std::string trees = "Trees";
  std::map<int, std::string> tree_texts;
  for (int channel = 0; channel < profile.channels; ++channel) {
    lines.push_back(
        fmt::format("Channel {:02}/{:02} : {}", channel, profile.channels, ring_text(communicator, channel, numbers)));
    std::string& text = tree_texts[communicator.original_of(channel)];
    if (text.empty()) text = tree_text(communicator, channel, numbers);
    trees += fmt::format(" [{}] {}", channel, text);
  }
  lines.push_back(trees);
  lines.push_back(
      fmt::format("{} coll channels, {} collnet channels, {} nvls channels, {} p2p channels, {} p2p channels per peer",
                  profile.channels, profile.has_collnet() ? profile.channels : 0, profile.nvls_channels,
                  profile.p2p_channels, profile.p2p_channels_per_peer));
  return lines;
}

}  // namespace collsim::nccl
