#include "sim/analysis/plan/shortlist.h"

#include <algorithm>

#include "sim/routing/groups.h"
#include "sim/workload/data_parallel.h"
#include "sim/workload/memory.h"
#include "sim/workload/pipeline.h"

namespace collsim {
namespace {

/// All that a device can send on links in that scope.
Bandwidth egress(const Network& network, DeviceId device, Scope scope) {
  Bandwidth total;
  for (const auto exits : {network.to_forwarders(device), network.to_ranks(device)}) {
    for (const Exit& exit : exits) total += exit.is_in(scope) ? network.arcs()[exit.arc].capacity : Bandwidth{};
  }
  return total;
}

class Estimate {
 public:
  Estimate(const Training& training, const Gpu& gpu, const Reach& reach)
      : training_{training}, layout_{training.layout}, gpu_{gpu}, reach_{reach} {}

  Duration step(std::span<const Chunk> chunks) const {
    Duration slowest;
    Duration all_stages;
    Duration update;
    for (int number = 0; number < layout_.pp; ++number) {
      const Block stage = stage_of(layout_, chunks, number);
      const Duration forward = time_of(stage.forward);
      const Duration backward = time_of(stage.backward);
      const WeightTraffic traffic = weight_traffic(training_, stage);
      const Duration gather = exposed(time_of(traffic.gather), forward, Axis::data);
      const Duration scatter = exposed(time_of(traffic.scatter) + time_of(traffic.sum), backward, Axis::data);
      Duration each = forward + backward + sends();
      Duration once = optimizer_time(training_, gpu_, stage);
      if (layout_.gathers_for_every_pass()) {
        each += gather + exposed(time_of(traffic.gather) + time_of(traffic.scatter), backward, Axis::data);
      } else {
        once += gather + scatter;
      }
      slowest = std::max(slowest, each);
      all_stages += each;
      update = std::max(update, once);
    }
    // With too few micro-batches to fill the pipeline, each has to go all the way alone.
    const double micro_batches = training_.micro_batches();
    return update + std::max(slowest * micro_batches + (all_stages - slowest) / layout_.virtual_stages,
                             all_stages + slowest * (micro_batches - 1) / layout_.virtual_stages);
  }

 private:
  Duration on_the_wire(const Exchange& exchange) const {
    const Team& team = exchange.team;
    const Bytes sent = exchange.size * exchange.repeats * bus_factor(exchange.collective, team.size);
    if (team.size * team.stride <= reach_.domain) return sent / reach_.inside;
    const double neighbours = std::max(reach_.domain / team.stride, 1);
    if (exchange.collective == Collective::send_recv) return sent / reach_.outside;
    if (exchange.collective == Collective::all_to_all) return sent * (1 - neighbours / team.size) / reach_.outside;
    return sent / std::min(reach_.inside, reach_.outside * neighbours);
  }

  Duration exposed(Duration call, Duration cover, Axis axis) const {
    const double cost = axis == Axis::tensor ? gpu_.tensor_overlap_cost() : gpu_.overlap_cost();
    return call - std::min(call, cover) * (1 - cost);
  }

  Duration time_of(const Pass& pass) const {
    Duration time = pass.compute;
    for (const Exchange& exchange : pass.exchanges)
      time += exposed(on_the_wire(exchange), exchange.cover, exchange.team.axis);
    return time;
  }

  /// Of one stage, for one micro-batch.
  Duration sends() const {
    if (layout_.pp == 1) return {};
    const Bandwidth rate = layout_.gpus() <= reach_.domain ? reach_.inside : reach_.outside;
    const Duration all = 2 * layout_.virtual_stages * handover_size(training_) / rate;
    return overlaps_sends(training_) ? all * gpu_.overlap_cost() : all;
  }

  const Training& training_;
  const ParallelLayout& layout_;
  const Gpu& gpu_;
  const Reach& reach_;
};

}  // namespace

Reach reach_of(const Network& network, std::span<const Rank> ranks) {
  const Topology& topology = network.topology();
  const Rank first = ranks.front();
  const std::optional<int> node = topology.devices[first].node;
  const Lists<Rank> domains = scale_up_domains(network, ranks);
  Reach reach{.domain = static_cast<int>(domains[0].size()), .inside = egress(network, first, Scope::scale_up)};
  if (reach.domain == 1) reach.inside = egress(network, first, Scope::all);

  int gpus = 0;
  for (DeviceId device = 0; node && device < network.device_count(); ++device) {
    if (topology.devices[device].node != node) continue;
    gpus += network.is_rank(device) ? 1 : 0;
    reach.outside += egress(network, device, Scope::fabric);
  }
  reach.outside = reach.outside > Bandwidth{} ? reach.outside / gpus : reach.inside;
  return reach;
}

Duration hopeful_step(const Training& training, std::span<const Chunk> chunks, const Gpu& gpu, const Reach& reach) {
  return Estimate{training, gpu, reach}.step(chunks);
}

}  // namespace collsim
