#include <algorithm>
#include <map>
#include <unordered_map>

#include "sim/algorithms/patterns/direct.h"
#include "sim/libraries/nccl/model/kernel.h"
#include "sim/libraries/nccl/model/plans.h"
#include "sim/libraries/nccl/tuning/p2p.h"
#include "sim/schedule/builder.h"

namespace collsim::nccl {

using namespace symbols;

namespace {

/// The ranks as NCCL's rounds see them: place = node × GPUs + GPU. An offset is a place too, counted from place 0.
class Grid {
 public:
  explicit Grid(const Communicator& communicator)
      : order_{p2p_order(communicator.profile())}, first_channels_(order_.rounds.size()) {
    for (const P2pRound& round : order_.rounds) first_channels_[offset_of(round)] = round.first_channel;
    if (order_.nodes != communicator.profile().nodes) {
      ranks_.assign(communicator.group().begin(), communicator.group().end());
      return;
    }
    for (int node = 0; node < order_.nodes; ++node)
      std::ranges::copy(communicator.ranks_of(node), std::back_inserter(ranks_));
  }

  const std::vector<Rank>& ranks() const { return ranks_; }
  const std::vector<P2pRound>& rounds() const { return order_.rounds; }
  int offset_of(const P2pRound& round) const { return round.node_offset * order_.gpus_per_node + round.gpu_offset; }

  /// With a `sign` of -1, it goes back by the offset.
  Expr moved(const Expr& place, const Expr& offset, int sign = 1) const {
    const int gpus = order_.gpus_per_node;
    return (place / gpus + sign * (offset / gpus)) % order_.nodes * gpus + (place + sign * offset) % gpus;
  }

  int first_channel(int from, int to) const {
    const int gpus = order_.gpus_per_node;
    const int nodes_on = (to / gpus - from / gpus + order_.nodes) % order_.nodes;
    return first_channels_[nodes_on * gpus + (to % gpus - from % gpus + gpus) % gpus];
  }

 private:
  P2pOrder order_;
  std::vector<int> first_channels_;  // By offset.
  std::vector<Rank> ranks_;
};

/// The offsets of the rounds that one block runs together.
using Batch = std::vector<int>;

/// For each set of channels that messages share, its batches in order.
std::vector<std::vector<Batch>> batches_of(const Grid& grid, int channels_each, int pool) {
  std::map<int, std::vector<Batch>> by_channels;
  for (const P2pRound& round : grid.rounds()) {
    std::vector<Batch>& batches = by_channels[round.first_channel % pool / channels_each];
    if (batches.empty() || batches.back().size() == p2p_rounds_per_batch) batches.emplace_back();
    batches.back().push_back(grid.offset_of(round));
  }
  std::vector<std::vector<Batch>> lanes;
  lanes.reserve(by_channels.size());
  for (auto& [channels, batches] : by_channels) lanes.push_back(std::move(batches));
  return lanes;
}

Send all_to_all_send(const Grid& grid, const Batch& batch, const std::optional<Expr>& sizes) {
  const Expr offset = Table{batch}[branch];
  const auto count = static_cast<int>(batch.size());
  return {{.to = {count, grid.moved(self, offset)}, .from = {count, grid.moved(self, offset, -1)}},
          {.source = {Buffer::input, peer}, .target = {Buffer::output, self}, .size = sizes}};
}

Send scatter_send(const Batch& batch) {
  Expr is_in_batch = 0;
  for (const int offset : batch) is_in_batch = is_in_batch + equal(self, offset);
  return {{.to = {choose(self, 0, static_cast<int>(batch.size())), Table{batch}[branch]}, .from = {is_in_batch, 0}},
          {.source = {Buffer::input, peer}, .target = {Buffer::output, peer}}};
}

/// For each pair of members, in bytes of the matrix.
std::optional<Expr> uneven_sizes(const Job& job, const std::vector<Rank>& ranks) {
  if (job.matrix == nullptr) return std::nullopt;
  const SizeMatrix matrix = job.matrix_in_order_of(ranks);
  std::vector<std::int64_t> cells(matrix.sizes.size());
  std::ranges::transform(matrix.sizes, cells.begin(),
                         [](Bytes size) { return static_cast<std::int64_t>(size.value()); });
  return Table{std::move(cells)}[self * job.size() + peer];
}

Pattern p2p_pattern(const Blueprint& blueprint, const Grid& grid, const std::vector<Rank>& ranks) {
  const int p = blueprint.job.size();
  if (blueprint.collective == Collective::send_recv) return send_to_next(p);
  const std::optional<Expr> sizes = uneven_sizes(blueprint.job, ranks);
  Pattern pattern{.members = p, .slots = p, .lanes = {}};
  for (const auto& lane : batches_of(grid, blueprint.channels, blueprint.communicator.profile().p2p_channels)) {
    pattern.lanes.emplace_back();
    for (const Batch& batch : lane) {
      Send send = has_root(blueprint.collective) ? scatter_send(batch) : all_to_all_send(grid, batch, sizes);
      if (blueprint.collective == Collective::gather) {
        send.pairing = {.to = send.pairing.from, .from = send.pairing.to};
        send.payload = {.source = {Buffer::input, self}, .target = {Buffer::output, self}};
      }
      pattern.step(send);
    }
  }
  return pattern;
}

/// Each member's place in the grid. Members are in the group's order for send-recv, and else counted from the root.
std::vector<int> places_of_members(const Blueprint& blueprint, const Grid& grid) {
  const Job& job = blueprint.job;
  std::unordered_map<Rank, int> places;
  for (int place = 0; place < job.size(); ++place) places[grid.ranks()[place]] = place;
  const Expr from_root = grid.moved(places[job.group[job.root]], self);
  std::vector<int> members(job.size());
  for (int member = 0; member < job.size(); ++member) {
    members[member] = blueprint.collective == Collective::send_recv
                          ? places[job.group[member]]
                          : static_cast<int>(from_root.evaluate({.self = member}));
  }
  return members;
}

}  // namespace

Plan p2p_plan(const Blueprint& blueprint) {
  const Job& job = blueprint.job;
  const Profile& profile = blueprint.communicator.profile();
  const auto grid = std::make_shared<const Grid>(blueprint.communicator);
  const auto places = std::make_shared<const std::vector<int>>(places_of_members(blueprint, *grid));
  Channel channel;
  for (const int place : *places) channel.ranks.push_back(grid->ranks()[place]);
  const auto program = std::make_shared<const Program>(build(p2p_pattern(blueprint, *grid, channel.ranks)));

  // Inside a node, all the channels of a message go the same way.
  const int parts = profile.nodes > 1 ? blueprint.channels : 1;
  const double slots_per_byte = job.matrix != nullptr ? job.size() / job.matrix->largest_row().value() : 1;
  const Costs costs{job.network.topology()};
  Plan plan;
  for (int part = 0; part < parts; ++part) {
    const auto channel_of = [grid, places, part, pool = profile.p2p_channels](int sender, int receiver) {
      return (grid->first_channel((*places)[sender], (*places)[receiver]) + part) % pool;
    };
    const KernelShape shape{.crew = Crew::p2p,
                            .protocol = blueprint.protocol,
                            .blocks = static_cast<double>(blueprint.channels) / parts,
                            .lanes = static_cast<int>(program->lanes.size()),
                            .has_incast = blueprint.collective == Collective::all_to_all,
                            .p2p_channel = channel_of};
    plan.per_byte.parts.push_back({.program = program,
                                   .channel = channel,
                                   .size = 1_B * slots_per_byte / parts,
                                   .window = buffer_slots,
                                   .carrier = std::make_shared<const Kernel>(blueprint.communicator, costs, shape)});
  }
  return plan;
}

}  // namespace collsim::nccl
