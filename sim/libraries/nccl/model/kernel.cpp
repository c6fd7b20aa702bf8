#include "sim/libraries/nccl/model/kernel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/libraries/nccl/tuning/work.h"

namespace collsim::nccl {
namespace {

/// NVLS has a buffer for each head, and copies to or from each in turn. `nvls_latency` is that of a DGX's 8.
constexpr double heads_in_a_turn = 8;

int lane_of(const Crossing& crossing) {
  const std::vector<Program::Lane>& lanes = crossing.part.program->lanes;
  const auto has_step = [&](const Program::Lane& lane) { return lane.steps.contains(crossing.send.step); };
  return static_cast<int>(std::ranges::find_if(lanes, has_step) - lanes.begin());
}

bool is_staged(const NetworkEnd& end) { return !end.gpu_direct && end.cpu != no_device; }

/// A graph that has no NICs has its ranks on the network themselves.
bool has_no_nics(const Hop& hop) { return hop.is_over_network() && hop.out.nic == hop.from && hop.in.nic == hop.to; }

/// Where many slow channels share a NIC, it sends the chunk of one while the others fill theirs.
void overlap_filling_and_sending(Stage& fill, Stage& wire) {
  const Stage delay{.latency = fill.latency + wire.latency};
  wire.latency = {};
  wire.worker = fill.worker;
  fill = std::exchange(wire, delay);
}

}  // namespace

Kernel::Kernel(const Communicator& communicator, const Costs& costs, KernelShape shape)
    : communicator_{communicator}, costs_{costs}, shape_{std::move(shape)} {}

int Kernel::workers() const {
  if (shape_.crew == Crew::whole) return 1;
  return shape_.crew == Crew::p2p ? 2 * shape_.lanes : shape_.lanes;
}

double Kernel::efficiency(LinkKind kind, bool in_switches) const {
  if (in_switches && kind == LinkKind::nvlink)
    return costs_.nvls_efficiency * (communicator_.profile().nodes > 1 ? costs_.nvls_network_share : 1);
  const auto share_among = [&](int ends) { return shape_.has_incast && ends > 2 ? costs_.incast_share : 1; };
  switch (kind) {
    case LinkKind::nvlink: return costs_.nvlink_efficiency * share_among(communicator_.profile().ranks);
    case LinkKind::pcie: return costs_.pcie_efficiency;
    case LinkKind::infiniband:
    case LinkKind::roce:
    case LinkKind::tcp: return costs_.nic_efficiency * share_among(communicator_.profile().nodes);
    case LinkKind::efa: return costs_.efa_efficiency * share_among(communicator_.profile().nodes);
    default: return 1;
  }
}

bool Kernel::relays(Rank from, Rank to) const {
  return communicator_.node_of(from) != communicator_.node_of(to) && has_no_nics(communicator_.hop(from, to));
}

void Kernel::add_stages(const Crossing& crossing, std::vector<Stage>& stages) const {
  if (crossing.send.in_switches) return use_switches(crossing, stages);
  if (crossing.from == crossing.to) return copy_locally(crossing, stages);
  const Hop hop = hop_of(crossing);
  const std::size_t first = stages.size();
  if (hop.is_over_network()) {
    cross_network(crossing, hop, stages);
  } else {
    write_to_peer(crossing, hop, stages);
  }
  stages[first].latency += wait_for_stragglers();
  if (shape_.crew == Crew::p2p) land(crossing, hop, stages);
}

Hop Kernel::hop_of(const Crossing& crossing) const {
  const Channel& channel = crossing.part.channel;
  const bool is_relayed =
      crossing.from != channel.ranks[crossing.sender] || crossing.to != channel.ranks[crossing.receiver];
  if (shape_.p2p_channel && !is_relayed)
    return communicator_.p2p_hop(crossing.from, crossing.to, shape_.p2p_channel(crossing.sender, crossing.receiver));
  if (channel.nics.empty() || is_relayed) return communicator_.hop(crossing.from, crossing.to);
  return communicator_.hop(crossing.from, crossing.to, channel.nics[crossing.sender].out.value_or(no_device),
                           channel.nics[crossing.receiver].in.value_or(no_device));
}

/// A tree in the switches has its branches either all in one node, or each in another.
bool Kernel::spans_nodes(const Crossing& crossing) const {
  const Peers& branches = crossing.send.branches();
  Bindings last{.self = crossing.sender};
  last.branch = branches.count.evaluate(last) - 1;
  const Rank end = crossing.part.channel.ranks[branches.member.evaluate(last)];
  return communicator_.node_of(end) != communicator_.node_of(crossing.from);
}

double Kernel::blocks_of_a_worker() const { return shape_.blocks / (shape_.crew == Crew::split ? shape_.lanes : 1); }

Worker Kernel::threads(const Crossing& crossing, Bandwidth rate) const {
  return {crossing.sender, shape_.crew == Crew::whole ? 0 : lane_of(crossing), rate * blocks_of_a_worker()};
}

Worker Kernel::sending(const Crossing& crossing, Protocol protocol) const {
  if (shape_.crew == Crew::nvls) return threads(crossing, costs_.nvls_network_rate);
  return threads(crossing,
                 shape_.crew == Crew::p2p && protocol == Protocol::simple ? costs_.p2p_rate : costs_.rate(protocol));
}

/// It is the receiver's block that reads, as it sends the data on. The sender's block keeps the same pace, and pays
/// here.
void Kernel::add_reading_from_host(Worker& worker) const {
  worker.rate = 1_B / (1_B / worker.rate + 1_B / (costs_.host_read_rate * blocks_of_a_worker()));
}

/// Each byte is written there, and read again.
DeviceLimit Kernel::through_memory_of(DeviceId cpu) const { return {cpu, costs_.host_memory_rate / 2}; }

Duration Kernel::network_latency(const Hop& hop) const {
  if (hop.transport == Transport::socket) return costs_.proxy_latency + costs_.tcp_latency;
  if (hop.out.kind == LinkKind::efa) return costs_.proxy_latency + costs_.efa_latency;
  return costs_.proxy_latency + (hop.out.kind == LinkKind::roce ? costs_.roce_latency : Duration{});
}

/// A proxy thread that is late stalls the whole ring behind it, and with many nodes one nearly always is. NCCL's own
/// tuning likewise charges the network's overhead to the steps inside a node. With LL the proxy needs no posting.
Duration Kernel::wait_for_stragglers() const {
  const int nodes = communicator_.profile().nodes;
  if (!shape_.is_ring || shape_.protocol == Protocol::ll || nodes <= 2) return {};
  return costs_.post_overhead * (nodes - 2) / nodes / shape_.pieces;
}

void Kernel::copy_locally(const Crossing& crossing, std::vector<Stage>& stages) const {
  if (shape_.crew == Crew::nvls) {
    const double turns = std::max(communicator_.profile().nvls.routes / heads_in_a_turn, 1.0);
    stages.push_back({.latency = costs_.nvls_latency * turns, .worker = threads(crossing, costs_.nvls_copy_rate)});
  } else if (shape_.crew == Crew::p2p) {
    stages.push_back({.worker = sending(crossing, Protocol::simple)});
  } else if (shape_.protocol == Protocol::simple) {
    stages.push_back({.latency = costs_.overhead(Protocol::simple), .worker = threads(crossing, costs_.copy_rate)});
  } else {  // Picking data from among flags is the same work whether or not it is sent on.
    stages.push_back(
        {.latency = costs_.overhead(shape_.protocol) / shape_.pieces, .worker = sending(crossing, shape_.protocol)});
  }
}

void Kernel::use_switches(const Crossing& crossing, std::vector<Stage>& stages) const {
  if (!spans_nodes(crossing)) {
    stages.push_back(
        {.latency = costs_.nvls_latency, .is_routed = true, .worker = threads(crossing, costs_.nvls_rate)});
    return;
  }
  // The way up to the top switch and the way down are two transfers, but the proxy posts them as one.
  if (crossing.send.is_switch_sum()) {
    stages.push_back({.latency = costs_.post_overhead, .worker = sending(crossing, Protocol::simple)});
  } else {
    stages.emplace_back();
  }
  stages.push_back({.latency = costs_.proxy_latency, .is_routed = true});
}

void Kernel::write_to_peer(const Crossing& crossing, const Hop& hop, std::vector<Stage>& stages) const {
  const Protocol protocol = shape_.protocol;
  const double wire_bytes = 1 / payload_share(protocol);
  const Scope scope = hop.transport == Transport::nvlink ? Scope::scale_up : Scope::host;
  const bool has_stop = hop.via != no_device;
  const bool is_buffered = has_stop && hop.transport == Transport::host_memory;
  Stage& write = stages.emplace_back(Stage{.latency = costs_.overhead(protocol) / shape_.pieces,
                                           .segments = {{hop.from, has_stop ? hop.via : hop.to, scope}},
                                           .wire_bytes = wire_bytes,
                                           .worker = sending(crossing, protocol)});
  if (has_stop && !is_buffered) write.segments.push_back({hop.via, hop.to, scope});
  if (is_buffered) {
    write.limit = through_memory_of(hop.via);
    add_reading_from_host(*write.worker);
  }

  const Duration fence = shape_.crew == Crew::p2p ? costs_.p2p_fence_time : costs_.fence_time;
  const Duration rest = costs_.overhead(protocol) - write.latency + (protocol == Protocol::simple ? fence : Duration{});
  if (is_buffered) {
    stages.push_back({.latency = rest, .segments = {{hop.via, hop.to, scope}}, .wire_bytes = wire_bytes});
  } else if (rest > Duration{}) {
    stages.push_back({.latency = rest});
  }
}

/// The block fills a buffer; the proxy thread sees that, and has the NIC send it.
void Kernel::cross_network(const Crossing& crossing, const Hop& hop, std::vector<Stage>& stages) const {
  const Environment& environment = communicator_.environment();
  const Protocol protocol = shape_.crew == Crew::p2p ? Protocol::simple : shape_.protocol;
  const double wire_bytes = 1 / payload_share(protocol);
  const DeviceId gpu_buffer = hop.out.relay != no_device ? hop.out.relay : hop.from;
  const DeviceId source = is_staged(hop.out) ? hop.out.cpu : gpu_buffer;
  const DeviceId target = is_staged(hop.in) ? hop.in.cpu : hop.to;

  Stage& fill = stages.emplace_back(Stage{.latency = costs_.overhead(protocol), .wire_bytes = wire_bytes});
  if (protocol == Protocol::ll) {
    fill.worker = threads(crossing, costs_.ll_network_rate);  // The proxy reads the flags itself, so there is no fence.
  } else {
    fill.worker = sending(crossing, protocol);
    fill.latency = costs_.post_overhead / shape_.pieces;
  }
  if (source != hop.from) fill.segments = {{hop.from, source, is_staged(hop.out) ? Scope::host : Scope::scale_up}};
  if (is_staged(hop.out)) fill.limit = through_memory_of(source);
  if (is_staged(hop.in)) add_reading_from_host(*fill.worker);

  Stage& wire = stages.emplace_back(
      Stage{.latency = network_latency(hop) + fill.latency * (shape_.pieces - 1) +
                       (protocol == Protocol::simple ? costs_.fence_time : Duration{}),
            .is_routed = has_no_nics(hop),
            .connections = static_cast<int>(std::ceil(shape_.blocks)) * environment.ib_qps_per_connection,
            .keeps_to_one_path = !environment.ib_adaptive_routing.value_or(true),
            .wire_bytes = wire_bytes});
  if (!wire.is_routed) {
    wire.segments = {{source, hop.out.nic, Scope::host},
                     {hop.out.nic, hop.in.nic, Scope::fabric},
                     {hop.in.nic, target, Scope::host}};
  }
  // One proxy thread serves all the connections of a GPU, so only more streams, with their threads, carry more.
  if (hop.transport == Transport::socket)
    wire.limit = {hop.from, costs_.tcp_stream_rate * environment.socket_streams()};
  if (is_staged(hop.in)) {
    stages.push_back(
        {.segments = {{target, hop.to, Scope::host}}, .wire_bytes = wire_bytes, .limit = through_memory_of(target)});
  } else if (shape_.crew == Crew::nvls && source == hop.from) {
    overlap_filling_and_sending(stages.end()[-2], wire);
  }
}

void Kernel::land(const Crossing& crossing, const Hop& hop, std::vector<Stage>& stages) const {
  const bool has_flags = shape_.protocol == Protocol::ll && !hop.is_over_network();
  const Bandwidth rate = has_flags ? costs_.rate(Protocol::ll) : costs_.copy_rate;
  stages.push_back({.latency = has_flags ? costs_.overhead(Protocol::ll) : Duration{},
                    .worker = Worker{crossing.receiver, shape_.lanes + lane_of(crossing), rate * shape_.blocks}});
}

}  // namespace collsim::nccl
