#include "sim/libraries/hccl/choice.h"

#include <algorithm>

namespace collsim::hccl {
namespace {

using enum Algorithm;
using enum Collective;

constexpr Bytes largest_small_all_reduce = 256_KiB;
constexpr int ranks_of_a_whole_node = 8;
/// HCCL costs ring, NHR and RHD by their steps and bytes, and breaks ties in that order. RHD never has fewer of either
/// than NHR, and the ring has as few steps up to this many nodes.
constexpr int most_nodes_of_a_ring = 3;

bool sums_for_all(Collective collective) { return collective == all_reduce || collective == barrier; }

std::vector<Algorithm> inside_a_node(Collective collective, int ranks, const Settings& settings) {
  if (!sums_for_all(collective) || ranks == 1) return {mesh};
  if (!settings.is_deterministic) return {star, mesh};
  if (ranks == ranks_of_a_whole_node) return {recursive_doubling, mesh};
  return {mesh};
}

std::vector<Algorithm> between_nodes(Collective collective, int node_size, const Settings& settings) {
  if (collective == all_to_all) return {pairwise};
  if (collective == scatter || collective == gather) return {nhr};
  std::vector<Algorithm> algorithms{ring, rhd, nhr, nb};
  // The pipeline's peers add into a block in whatever order they come.
  const bool may_add_freely = !settings.is_deterministic && (collective == all_reduce || collective == reduce_scatter);
  if (node_size > 1 && (collective == all_gather || may_add_freely)) algorithms.push_back(pipeline);
  return algorithms;
}

}  // namespace

std::vector<Algorithm> candidates(Collective collective, const Layout& layout, const Settings& settings) {
  if (collective == send_recv) return {direct};
  return layout.nodes == 1 ? inside_a_node(collective, layout.node_size, settings)
                           : between_nodes(collective, layout.node_size, settings);
}

Algorithm choice(Collective collective, const Layout& layout, const Settings& settings, Bytes size) {
  const std::vector<Algorithm> all = candidates(collective, layout, settings);
  if (all.size() == 1) return all.front();
  if (layout.nodes == 1) return collective == barrier || size <= largest_small_all_reduce ? all.front() : mesh;

  const auto has = [&](Algorithm algorithm) { return std::ranges::count(all, algorithm) > 0; };
  if (const std::optional<Algorithm> asked = settings.algorithm_for(collective); asked && has(*asked)) return *asked;
  const Bytes block = size / static_cast<double>(layout.ranks.size());
  if (has(pipeline) && block >= (collective == all_reduce ? 1_MiB : 32_KiB)) return pipeline;
  return layout.nodes <= most_nodes_of_a_ring ? ring : nhr;
}

}  // namespace collsim::hccl
