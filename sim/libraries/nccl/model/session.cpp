#include "sim/libraries/nccl/model/session.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sim/algorithms/patterns/direct.h"
#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/libraries/nccl/model/kernel.h"
#include "sim/libraries/nccl/model/plans.h"
#include "sim/libraries/nccl/search/log.h"
#include "sim/libraries/nccl/tuning/choice.h"
#include "sim/libraries/nccl/tuning/p2p.h"
#include "sim/libraries/nccl/tuning/plugin.h"
#include "sim/topology/constants.h"

namespace collsim::nccl {
namespace {

/// Under the names that our own algorithms of the same kind have.
constexpr auto result_names = std::to_array<Named<Algorithm>>({
    {"tree", Algorithm::tree},
    {"ring", Algorithm::ring},
    {"collnet-direct", Algorithm::collnet_direct},
    {"collnet-chain", Algorithm::collnet_chain},
    {"nvls", Algorithm::nvls},
    {"nvls-tree", Algorithm::nvls_tree},
    {"pat", Algorithm::pat},
});

/// NCCL has no barrier, so frameworks all-reduce one number.
constexpr Bytes barrier_size = 4_B;
constexpr int ll128_pieces = 2;
/// Far beyond any GPU's memory. Chunks grow in number with the size, and often each has to be simulated.
constexpr Bytes largest_size = 16 * 1024_GiB;

std::string unmeasured_transport(const Communicator& communicator) {
  for (const Hop& hop : communicator.ring(0)) {
    if (hop.transport == Transport::socket) return "TCP";
    if (hop.transport == Transport::pcie) return "PCIe between GPUs";
    if (hop.transport == Transport::host_memory) return "host memory between GPUs";
    if (hop.transport == Transport::rdma && !(hop.out.gpu_direct && hop.in.gpu_direct))
      return "a network without GPUDirect RDMA";
  }
  return "";
}

int chunk_count(Bytes size, Bytes chunk) {
  constexpr double most = 1 << 24;
  return static_cast<int>(std::clamp(std::ceil(size / chunk), 1.0, most));
}

Plan plan_of(const Blueprint& blueprint) {
  switch (blueprint.algorithm) {
    case Algorithm::ring: return ring_plan(blueprint);
    case Algorithm::tree: return tree_plan(blueprint);
    case Algorithm::pat: return pat_plan(blueprint);
    default: return switch_plan(blueprint);
  }
}

class NcclSession final : public Session {
 public:
  explicit NcclSession(const Order& order)
      : order_{order},
        call_{call_of(order)},
        communicator_{order.job.network, order.job.group, environment_of(order)},
        unmeasured_{unmeasured_transport(communicator_)} {}

  std::vector<Recipe> recipes(Bytes size) const override {
    if (size > largest_size) {
      throw InputError{fmt::format("a size of {} is over the limit of {} under nccl; --library ideal takes more",
                                   readable(size), readable(largest_size))};
    }
    if (ranks() == 1) return {lone_copy()};
    if (!is_tuned(call_.collective)) return {p2p(size)};
    const Call call = call_at(size);
    const std::vector<Candidate> ranked = candidates(profile(), environment(), call);
    std::vector<Recipe> recipes{collective(call, choose(profile(), environment(), call, ranked))};
    for (const Candidate& candidate : ranked) {
      if (std::ranges::count(recipes, name_of(result_names, candidate.algorithm), &Recipe::algorithm) == 0)
        recipes.push_back(collective(call, {candidate.algorithm, candidate.protocol}));
    }
    return recipes;
  }

  /// It runs on all the channels, with the protocol that NCCL's own choice has at that size.
  Recipe adopt(std::string_view algorithm, const Plan& plan, Bytes size) const override {
    const std::string protocol_name = recipes(size).front().protocol;
    const Protocol protocol = row_named(protocol_names, protocol_name, "protocol", {}).value;
    const int channels = order_.channels.value_or(profile().channels);
    const auto equipped = [this, &plan, protocol, channels] {
      const double blocks = std::max(channels / static_cast<double>(plan.per_byte.parts.size()), 1.0);
      return with_call_cost(carried_by({Crew::whole, protocol, blocks}, plan), channels);
    };
    return {.algorithm = std::string{algorithm},
            .protocol = protocol_name,
            .channels = channels,
            .plan = equipped,
            .span = span(),
            .unmeasured = "an algorithm that NCCL lacks"};
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = communicator_.warnings();
    if (const auto size = first_unmatched_size(profile(), environment(), call_)) {
      warnings.push_back(fmt::format("no rule of the tuner plugin matches {} of {} bytes, and such calls get 1 channel",
                                     name_of(collective_names, call_.collective), *size));
    }
    return warnings;
  }

  std::vector<std::string> log() const override { return log_lines(communicator_); }

 private:
  const Profile& profile() const { return communicator_.profile(); }
  const Environment& environment() const { return communicator_.environment(); }
  const Topology& topology() const { return order_.job.network.topology(); }
  Span span() const { return profile().nodes > 1 ? Span::network : Span::one_domain; }
  int ranks() const { return order_.job.size(); }

  Call call_at(Bytes size) const {
    Call call = call_;
    call.size = order_.collective == Collective::barrier ? barrier_size : size;
    return call;
  }

  /// How many chunks a channel's loop takes at once.
  int chunks_in_a_loop(Algorithm algorithm) const {
    if (has_blocks(call_.collective)) return ranks();
    if (has_root(call_.collective) || algorithm == Algorithm::tree || algorithm == Algorithm::collnet_chain) return 1;
    return algorithm == Algorithm::ring ? ranks() : profile().graph_of(algorithm).routes;
  }

  Recipe collective(const Call& call, const Choice& choice) const {
    const Work work = divide_work(profile(), environment(), call, choice.algorithm, choice.protocol, choice.channels);
    const Bytes share = call.size / work.channels / chunks_in_a_loop(choice.algorithm);
    const int loops = chunk_count(share, work.chunk);
    const int pieces = choice.protocol == Protocol::ll128 ? ll128_pieces : 1;
    // A ring's pieces are slices of each step. A tree has only one step each way, so there they are chunks.
    const bool is_ring = choice.algorithm == Algorithm::ring;
    const int slices = (is_ring ? pieces : 1) *
                       std::min(chunk_count(share / loops, work.slice_of(share / loops)), work.slices_per_chunk);
    const Blueprint blueprint{communicator_,   order_.job,    call.collective, choice.algorithm,
                              choice.protocol, work.channels, slices,          work.slices_in_flight,
                              pieces};
    const bool is_measured = choice.algorithm != Algorithm::pat;
    return {.algorithm = std::string{name_of(result_names, choice.algorithm)},
            .protocol = std::string{name_of(protocol_names, choice.protocol)},
            .channels = work.channels,
            .chunks = is_ring ? loops : loops * pieces,
            .variant = slices,
            .plan = [this, blueprint] { return with_call_cost(plan_of(blueprint), blueprint.channels); },
            .span = span(),
            .unmeasured = is_measured ? unmeasured_ : "PAT"};
  }

  Recipe p2p(Bytes size) const {
    const Bytes message = call_.collective == Collective::send_recv ? size : size / ranks();
    const P2pWork work = divide_message(profile(), environment(), message, profile().nodes > 1);
    const Blueprint blueprint{communicator_, order_.job, call_.collective, {}, work.protocol, work.channels};
    return {.algorithm = "p2p",
            .protocol = std::string{name_of(protocol_names, work.protocol)},
            .channels = work.channels,
            .chunks = chunk_count(message / work.channels, work.chunk),
            .plan = [this, blueprint] { return with_call_cost(p2p_plan(blueprint), p2p_channels(blueprint.channels)); },
            .span = span(),
            .unmeasured = unmeasured_};
  }

  /// Out of place, as nccl-tests runs it.
  Recipe lone_copy() const {
    const auto copy = [this] {
      const Plan plan = on_channels(send_to_next(1), {Channel{order_.job.from_root()}});
      return with_call_cost(carried_by({.blocks = static_cast<double>(environment().version.most_channels())}, plan),
                            1);
    };
    return {.algorithm = "copy",
            .protocol = std::string{name_of(protocol_names, Protocol::simple)},
            .chunks = 1,
            .plan = copy,
            .span = span(),
            .unmeasured = "a single GPU"};
  }

  Plan carried_by(const KernelShape& shape, Plan plan) const {
    const auto kernel = std::make_shared<const Kernel>(communicator_, Costs{topology()}, shape);
    for (Part& part : plan.per_byte.parts) {
      part.carrier = kernel;
      part.window = buffer_slots;
    }
    return plan;
  }

  /// The GPUs for which one host thread launches.
  int launches() const {
    if (order_.options.launch != LaunchMode::one_thread_many) return 1;
    const auto host_of = [&](Rank rank) { return topology().devices[rank].node; };
    return static_cast<int>(std::ranges::count(order_.job.group, host_of(order_.job.group.front()), host_of));
  }

  /// The logs that show this state no release, and a run of 2.18 does not show it. Where it ended is assumed.
  bool may_start_blocks_in_turn() const { return order_.options.version.empty() || environment().version.minor < 13; }

  int sends_and_receives() const {
    if (is_tuned(call_.collective)) return 0;
    return call_.collective == Collective::all_to_all ? 2 * ranks() : 2;
  }

  int p2p_channels(int of_one_message) const {
    return std::min(profile().p2p_channels, of_one_message * sends_and_receives() / 2);
  }

  Plan with_call_cost(Plan plan, int channels) const {
    const auto time = [&](std::string_view constant) { return time_constant(topology(), constant); };
    CallCost& call = plan.per_byte.call;
    call.start = time("kernel_time") + (span() == Span::network ? time("proxy_start") : Duration{});
    call.floor = time("peer_launch_time") * sends_and_receives();
    if (const int gpus = launches(); gpus > 1) {
      // The first block comes with the launch. While the others start, the host can queue sends but not launch.
      const Duration later_blocks =
          may_start_blocks_in_turn() ? time("channel_launch_time") * (channels - 1) : Duration{};
      call.start += later_blocks;
      call.floor = time("launch_time") * gpus + std::max(call.floor * gpus, later_blocks);
    }
    return plan;
  }

  Order order_;
  Call call_;
  Communicator communicator_;
  std::string unmeasured_;
};

}  // namespace

Environment environment_of(const Order& order) {
  const LibraryOptions& options = order.options;
  Environment environment = parse_environment(options.environment, version_asked_for(options.version));
  if (order.channels) environment.min_ctas = environment.max_ctas = order.channels;
  environment.graphs = options.nccl_files.graphs;
  environment.log = options.nccl_files.log;
  environment.tuner = options.nccl_files.tuner;
  return environment;
}

Call call_of(const Order& order) {
  // A sum of scaled terms is what NCCL makes of an average, too.
  const std::string operation = same_name(order.options.operation, "mulsum") ? "avg" : order.options.operation;
  return {.collective = order.collective == Collective::barrier ? Collective::all_reduce : order.collective,
          .type = row_named(data_type_names, order.options.datatype, "datatype", {"-d"}).value,
          .operation = row_named(operation_names, operation, "op", {"-o"}).value};
}

std::unique_ptr<const Session> open_session(const Order& order) { return std::make_unique<const NcclSession>(order); }

}  // namespace collsim::nccl
