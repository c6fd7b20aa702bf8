#include "sim/libraries/nccl/search/channels.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace collsim::nccl {
namespace {

int power_of_two_from(int count) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))); }

/// Every node goes by the worst that any has found.
GraphProfile worst_graph(std::span<const NodePlan> plans, Algorithm algorithm) {
  GraphProfile worst{std::numeric_limits<int>::max(), Bandwidth::infinite(), Bandwidth::infinite()};
  for (const NodePlan& plan : plans) {
    const Graph& graph = plan.graph_of(algorithm);
    if (graph.routes.empty()) return {};
    worst.routes = std::min(worst.routes, graph.size());
    worst.speed_inside = std::min(worst.speed_inside, as_bandwidth(graph.terms.speed_inside));
    worst.speed_outside = std::min(worst.speed_outside, as_bandwidth(graph.terms.speed_outside));
    worst.path_inside = std::max(worst.path_inside, graph.terms.worst_inside);
    worst.path_outside = std::max(worst.path_outside, graph.terms.worst_outside);
    worst.is_plain_tree = worst.is_plain_tree || graph.terms.figure == Figure::plain_tree;
    for (const Route& route : graph.routes)
      worst.routes_are_alike = worst.routes_are_alike && route.gpus == graph.routes[0].gpus;
  }
  return worst;
}

Profile profile_of_graphs(std::span<const NodePlan> plans, int ranks, int nodes) {
  const Machine& machine = plans.front().paths.machine;
  Profile profile{.ranks = ranks,
                  .nodes = nodes,
                  .compute_capability = machine.compute_capability,
                  .cpu_vendor = machine.cpu_vendor,
                  .has_nvswitch = true,
                  .is_all_nvlink = true,
                  .ring = worst_graph(plans, Algorithm::ring),
                  .tree = worst_graph(plans, Algorithm::tree),
                  .nvls = worst_graph(plans, Algorithm::nvls),
                  .collnet_chain = worst_graph(plans, Algorithm::collnet_chain),
                  .collnet_direct = worst_graph(plans, Algorithm::collnet_direct)};
  for (const NodePlan& plan : plans) {
    profile.most_ranks_per_node = std::max(profile.most_ranks_per_node, plan.paths.gpu_count());
    profile.has_nvswitch = profile.has_nvswitch && plan.paths.has_nvswitch();
    profile.is_all_nvlink = profile.is_all_nvlink && plan.paths.is_all_nvlink();
  }
  profile.ring.routes = profile.tree.routes = std::min(profile.ring.routes, profile.tree.routes);
  return profile;
}

/// A log shows no speeds, so those of the search stay.
void go_by_log(const LoggedChannels& logged, std::span<const NodePlan> plans, Profile& profile) {
  const auto routes = static_cast<int>(logged.channels.size() + 1) / 2;
  profile.ring.routes = profile.tree.routes = std::min(profile.ring.routes, routes);
  const bool has_lone_gpu =
      std::ranges::any_of(plans, [](const NodePlan& plan) { return plan.paths.gpu_count() == 1; });
  profile.tree.is_plain_tree = has_lone_gpu || logged.is_plain_tree.value_or(profile.tree.is_plain_tree);
  if (logged.nvls_channels == 0) profile.nvls = {};
}

std::vector<int> originals_of_channels(const Profile& profile, const Environment& environment,
                                       const std::optional<LoggedChannels>& logged) {
  const int limit = environment.version.most_channels();
  std::vector<int> originals(logged ? logged->channels.size() : static_cast<std::size_t>(profile.ring.routes) * 2);
  std::iota(originals.begin(), originals.end(), 0);
  const auto count = [&] { return static_cast<int>(originals.size()); };
  const auto grow_to = [&](int wanted) {
    for (int i = 0; count() < std::min(wanted, limit); ++i) originals.push_back(originals[i]);
  };

  const GraphProfile& chain = profile.collnet_chain;
  if (!logged && profile.ranks > profile.nodes && chain.speed_inside > chain.speed_outside)
    grow_to(count() + count() / 2);
  if (!logged && profile.compute_capability >= 90 && profile.nodes > 1 && profile.ring.speed_inside > 45_GBps &&
      count() < 16) {
    grow_to(2 * count());
  }
  originals.resize(
      std::min({count(), environment.max_nchannels.value_or(limit), environment.max_ctas.value_or(limit)}));
  grow_to(std::max(environment.min_nchannels.value_or(0), environment.min_ctas.value_or(0)));
  if (!logged && environment.version.minor == 22) grow_to(profile.nvls_channels);
  return originals;
}

int count_nvls_channels(const Profile& profile, const Environment& environment, std::optional<int> logged) {
  if (profile.nvls.routes == 0) return 0;
  const int blackwell = profile.nodes == 2 ? 32 : 24;
  const int wanted =
      environment.nvls_nchannels.value_or(logged.value_or(profile.compute_capability >= 100 ? blackwell : 16));
  const int limit = environment.version.most_channels();
  return std::min(limit, std::clamp(wanted, environment.min_ctas.value_or(1), environment.max_ctas.value_or(64)));
}

bool sizes_p2p_by_speed(Version version) { return version.minor >= 29; }

/// At least one for each of the GPU's NICs.
Speed channels_per_net_peer(const NodePaths& paths, int gpu, int ranks, int pool, Version version) {
  const std::vector<int>& nics = paths.gpus[gpu].nearest_nics;
  if (!sizes_p2p_by_speed(version)) return std::max<Speed>(std::ssize(nics), ranks <= 2 * pool ? 2 : 1);
  constexpr Speed per_channel = 14'000;
  Speed cables = 0;
  for (const int nic : nics) cables += paths.nics[nic].speed;
  return std::max<Speed>(std::ssize(nics), (cables + per_channel - 1) / per_channel);
}

/// What the GPU's least demanding peer needs.
int channels_per_peer(const NodePaths& paths, int gpu, const Profile& profile, int pool,
                      const Environment& environment) {
  Speed least = environment.version.most_channels();
  for (const NodePaths::Peer& peer : paths.gpus[gpu].peers) {
    if (peer.path.type == PathType::loc) continue;
    const Speed nvlinks = peer.path.type == PathType::nvl ? peer.path.speed / paths.machine.speed_of_one_nvlink() : 1;
    least = std::min(least, 2 * std::max<Speed>(nvlinks, 1));
  }
  if (profile.nodes == 1) return static_cast<int>(least);
  const Speed usual = channels_per_net_peer(paths, gpu, profile.ranks, pool, environment.version);
  return static_cast<int>(std::min<Speed>(least, environment.nchannels_per_net_peer.value_or(usual)));
}

void count_p2p_channels(std::span<const NodePlan> plans, const Environment& environment, Profile& profile) {
  const int limit = environment.version.most_channels();
  const int wanted = std::max(std::min(profile.channels, environment.max_p2p_nchannels.value_or(limit)),
                              environment.min_p2p_nchannels.value_or(1));
  profile.p2p_channels = std::min(power_of_two_from(wanted), limit);

  int per_peer = profile.p2p_channels;
  for (const NodePlan& plan : plans) {
    for (int gpu = 0; gpu < plan.paths.gpu_count(); ++gpu) {
      per_peer = std::min(per_peer, channels_per_peer(plan.paths, gpu, profile, wanted, environment));
    }
  }
  per_peer = power_of_two_from(per_peer);
  const int batches = (profile.ranks + 7) / 8;
  const bool fits_one_round =
      profile.nodes > 1 && !environment.nchannels_per_net_peer && sizes_p2p_by_speed(environment.version);
  while (fits_one_round && per_peer > 1 && per_peer * batches > profile.p2p_channels) per_peer /= 2;
  profile.p2p_channels_per_peer = per_peer;
}

}  // namespace

Channels lay_out_channels(std::span<const NodePlan> plans, int ranks, int nodes, const Environment& environment,
                          const std::optional<LoggedChannels>& logged) {
  Profile profile = profile_of_graphs(plans, ranks, nodes);
  if (logged) go_by_log(*logged, plans, profile);
  profile.nvls_channels = count_nvls_channels(profile, environment, logged ? logged->nvls_channels : std::nullopt);
  std::vector<int> originals = originals_of_channels(profile, environment, logged);
  profile.channels = static_cast<int>(originals.size());
  count_p2p_channels(plans, environment, profile);
  return {profile, profile.ring.routes, std::move(originals)};
}

}  // namespace collsim::nccl
