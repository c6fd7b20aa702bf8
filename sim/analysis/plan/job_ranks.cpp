#include "sim/analysis/plan/job_ranks.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/working_ranks.h"
#include "sim/formats/rank_list.h"

namespace collsim {
namespace {

using Node = std::vector<Rank>;

/// Hands out whole nodes, as a scheduler does. A node that has lost a GPU goes last.
class Pool {
 public:
  Pool(const Topology& topology, std::span<const Rank> ranks) {
    std::set<int> damaged;
    for (const Device& device : std::span{topology.devices}.first(topology.rank_count)) {
      if (device.cut && device.node) damaged.insert(*device.node);
    }
    std::optional<int> previous;
    for (const Rank rank : ranks) {
      const std::optional<int> node = topology.devices[rank].node;
      if (node && damaged.contains(*node)) {
        spares_.push_back(rank);
        continue;
      }
      if (!node || node != previous) nodes_.emplace_back();
      nodes_.back().push_back(rank);
      previous = node;
    }
  }

  int on_whole_nodes() const {
    int count = 0;
    for (const Node& node : nodes_) count += static_cast<int>(node.size());
    return count;
  }
  int size() const { return on_whole_nodes() + static_cast<int>(spares_.size()); }

  void shuffle(Seed seed) { Random{seed}.shuffle(nodes_); }

  /// At most `size()`. If `spreads`, the nodes are evenly spaced among those that are left.
  std::vector<Rank> take(int count, bool spreads) {
    std::vector<Rank> taken;
    const auto take_from = [&](Node& node) {
      const auto end = node.begin() + std::min(std::ssize(node), count - std::ssize(taken));
      taken.insert(taken.end(), node.begin(), end);
      node.erase(node.begin(), end);
    };
    if (spreads && count < on_whole_nodes()) {
      const std::size_t wanted = (count * nodes_.size() + on_whole_nodes() - 1) / on_whole_nodes();
      for (std::size_t node = 0; node < wanted; ++node) take_from(nodes_[node * nodes_.size() / wanted]);
    }
    for (Node& node : nodes_) take_from(node);
    take_from(spares_);
    std::erase(nodes_, Node{});
    return taken;
  }

 private:
  std::vector<Node> nodes_;
  Node spares_;
};

std::vector<Rank> listed_ranks(const TrainingJob& job, const Topology& topology, std::set<Rank>& taken) {
  std::vector<Rank> ranks = parse_rank_list(job.ranks, topology, job.ranks_where);
  for (const Rank rank : ranks) {
    if (topology.devices[rank].cut) throw InputError{job.ranks_where, fmt::format("rank {} is cut", rank)};
    if (!taken.insert(rank).second) throw InputError{job.ranks_where, fmt::format("rank {} is in two jobs", rank)};
  }
  if (job.gpus && *job.gpus != std::ssize(ranks))
    throw InputError{job.ranks_where, fmt::format("this lists {} ranks, and gpus is {}", ranks.size(), *job.gpus)};
  return ranks;
}

int gpus_wanted(const TrainingJob& job, const Pool& pool, const PlanRequest& request) {
  if (job.gpus) return *job.gpus;
  const bool is_settled =
      std::ranges::none_of(std::array{"tp", "pp", "dp", "cp"}, [&](const char* key) { return job.open.contains(key); });
  const int of_layout = job.training.layout.gpus();
  if (request.workload.jobs.size() > 1) {
    if (is_settled) return of_layout;
    throw InputError{job.where, "each of several jobs needs gpus, ranks, or all of tp, pp and dp"};
  }
  const int whole = pool.on_whole_nodes();
  if (whole == 0 || whole == pool.size() || (is_settled && of_layout != whole)) return pool.size();
  if (!request.options.is_quiet)
    spdlog::warn("nodes that have lost a GPU are left out, so the job has {} GPUs; set gpus to change that", whole);
  return whole;
}

/// How many would have `more` GPUs than the topology has; "N" if its GPUs are in no nodes.
std::string nodes_for(int more, const Topology& topology) {
  const auto ranks = std::span{topology.devices}.first(topology.rank_count);
  if (!ranks.front().node) return "N";
  const std::int64_t in_a_node = std::ranges::count(ranks, ranks.front().node, &Device::node);
  return std::to_string((std::ssize(ranks) + more + in_a_node - 1) / in_a_node);
}

Placement placement_of(const PlanRequest& request) {
  const Workload& workload = request.workload;
  if (request.placement || workload.placement.empty()) return request.placement.value_or(Placement::packed);
  if (!same_name(workload.placement, "listed"))
    return row_named(placements, workload.placement, "placement", workload.placement_where).value;
  for (const TrainingJob& job : workload.jobs) {
    if (job.ranks.empty()) throw InputError{job.where, "the placement is listed, so this job needs ranks"};
  }
  return Placement::packed;
}

}  // namespace

std::vector<std::vector<Rank>> ranks_of_jobs(const Topology& topology, const PlanRequest& request) {
  const std::vector<TrainingJob>& jobs = request.workload.jobs;
  std::vector<std::vector<Rank>> ranks(jobs.size());
  std::set<Rank> listed;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (!jobs[job].ranks.empty()) ranks[job] = listed_ranks(jobs[job], topology, listed);
  }
  std::vector<Rank> others = request.ranks.empty() ? working_ranks(topology) : request.ranks;
  std::erase_if(others, [&](Rank rank) { return listed.contains(rank); });

  Pool pool{topology, others};
  const Placement placement = placement_of(request);
  if (placement == Placement::random) pool.shuffle(request.options.seed);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (!ranks[job].empty()) continue;
    const int wanted = gpus_wanted(jobs[job], pool, request);
    if (wanted > pool.size()) {
      throw InputError{
          jobs[job].where,
          fmt::format("{} needs {} GPUs, and {} has {} left; add some, as with --set nodes={}", jobs[job].name, wanted,
                      topology.name, pool.size(), nodes_for(wanted - pool.size(), topology))};
    }
    ranks[job] = pool.take(wanted, placement == Placement::spread);
  }
  return ranks;
}

}  // namespace collsim
