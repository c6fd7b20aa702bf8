#include "sim/libraries/nccl/tuning/eligibility.h"

namespace collsim::nccl {
namespace {

using Obstacle = std::optional<std::string_view>;

bool is_gather_or_scatter(Collective collective) {
  return collective == Collective::all_gather || collective == Collective::reduce_scatter;
}

Obstacle obstacle_in_collective(Algorithm algorithm, Collective collective) {
  const bool is_all_reduce = collective == Collective::all_reduce;
  if (algorithm == Algorithm::ring) return {};
  if (algorithm == Algorithm::pat) {
    return is_gather_or_scatter(collective) ? Obstacle{} : "serves only all-gather and reduce-scatter";
  }
  if (algorithm == Algorithm::nvls || algorithm == Algorithm::collnet_direct) {
    return is_all_reduce || is_gather_or_scatter(collective) ? Obstacle{}
                                                             : "serves only all-reduce, all-gather and reduce-scatter";
  }
  return is_all_reduce ? Obstacle{} : "serves only all-reduce";
}

bool nvswitch_can_compute(const Call& call) {
  if (call.collective == Collective::all_gather) return true;
  if (call.type == DataType::int8 || call.type == DataType::float8) return false;
  if (call.operation == Operation::min || call.operation == Operation::max) {
    return call.type != DataType::float32 && call.type != DataType::float64;
  }
  return call.operation == Operation::sum;
}

Obstacle obstacle_to_collnet(Algorithm algorithm, const Profile& profile, const Call& call) {
  if (!profile.has_collnet())
    return "needs several nodes, NCCL_COLLNET_ENABLE=1 and switches that sum (--set sharp=true)";
  if (profile.most_ranks_per_node > 8) return "takes at most 8 GPUs a node";
  const int heads = profile.graph_of(algorithm).routes;
  if (heads == 0) return "needs an NVSwitch";
  if (is_gather_or_scatter(call.collective) && heads < profile.most_ranks_per_node) return "needs a NIC for each GPU";
  return {};
}

Obstacle obstacle_to_nvls(Algorithm algorithm, const Profile& profile, const Call& call) {
  if (profile.nvls.routes == 0) {
    return "needs NCCL_NVLS_ENABLE on, compute capability 9.0, an NVSwitch that sums, and two GPUs a node (across "
           "nodes, with NICs of their own)";
  }
  if (!nvswitch_can_compute(call)) return "does not serve this data type and operation";
  if (is_gather_or_scatter(call.collective) && profile.most_ranks_per_node > 32)
    return "serves only all-reduce on over 32 GPUs a node";
  if (algorithm == Algorithm::nvls_tree) return profile.nodes > 1 ? Obstacle{} : "needs several nodes";
  if (profile.nodes == 1) return {};
  if (!profile.has_collnet()) {
    return "crosses nodes only with NCCL_COLLNET_ENABLE=1 and switches that sum (--set sharp=true), which NVLSTree "
           "does without";
  }
  return obstacle_to_collnet(algorithm, profile, call);
}

Obstacle obstacle_to_pat(const Profile& profile, const Call& call) {
  if (profile.most_ranks_per_node > 1) return "needs one GPU a node";
  if (profile.compute_capability < 60) return "needs compute capability 6.0";
  if (call.collective == Collective::reduce_scatter && call.operation == Operation::avg) return "does not serve avg";
  return {};
}

/// LL128 relies on stores of 128 bytes arriving whole.
bool is_ll128_safe(const Profile& profile, const GraphProfile& graph) {
  return profile.compute_capability >= 70 && graph.path_inside <= PathType::nvb &&
         graph.path_outside <= (profile.compute_capability >= 90 ? PathType::pxn : PathType::pxb);
}

}  // namespace

Obstacle obstacle_to(Algorithm algorithm, const Profile& profile, Version version, const Call& call) {
  if (!version.has(algorithm)) return "is not in this version";
  if (const Obstacle obstacle = obstacle_in_collective(algorithm, call.collective)) return obstacle;
  switch (algorithm) {
    case Algorithm::collnet_direct:
    case Algorithm::collnet_chain: return obstacle_to_collnet(algorithm, profile, call);
    case Algorithm::nvls:
    case Algorithm::nvls_tree: return obstacle_to_nvls(algorithm, profile, call);
    case Algorithm::pat: return obstacle_to_pat(profile, call);
    default: return {};
  }
}

bool may_use(Protocol protocol, Algorithm algorithm, const Profile& profile, const Environment& environment,
             Collective collective) {
  if (protocol != Protocol::simple && algorithm != Algorithm::ring && algorithm != Algorithm::tree) return false;
  if (environment.proto.covers(collective)) return environment.proto.allows(collective, protocol);
  return protocol != Protocol::ll128 || is_ll128_safe(profile, profile.graph_of(algorithm));
}

}  // namespace collsim::nccl
