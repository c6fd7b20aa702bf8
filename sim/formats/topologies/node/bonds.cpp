#include "sim/formats/topologies/node/bonds.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

using Bond = NodeSketch::Bond;

/// No GPU has more.
constexpr int most_nvlinks = 18;

std::vector<int> links_of_each_gpu(const NodeSketch& node) {
  std::vector<int> totals(node.gpus.size());
  for (const Bond& bond : node.to_switches) totals[bond.gpu] += bond.count;
  for (const Bond& bond : node.to_gpus) {
    totals[bond.gpu] += bond.count;
    totals[bond.peer] += bond.count;
  }
  return totals;
}

/// The reference's links, for as many GPUs as the node has. Its NVSwitches follow its GPUs.
NodeSketch wired_like(const Topology& reference, NodeSketch node) {
  const auto gpus = std::ssize(node.gpus);
  for (const Link& link : reference.links) {
    if (!is_scale_up(link.kind) || link.a >= gpus) continue;
    node.bond_kind = link.kind;
    if (link.b >= reference.rank_count) {
      node.to_switches.push_back({link.a, link.b - reference.rank_count, link.count});
    } else if (link.b < gpus) {
      node.to_gpus.push_back({link.a, link.b, link.count});
    }
  }
  return node;
}

/// Gives each GPU that many links to the reference's NVSwitches if they add up so, or else to a single one.
void join_by_switches(NodeSketch& node, const std::vector<int>& totals, const Topology& reference) {
  node.to_gpus.clear();
  const NodeSketch like = wired_like(reference, node);
  if (like.to_gpus.empty() && links_of_each_gpu(like) == totals) {
    node.to_switches = like.to_switches;
    return;
  }
  for (int gpu = 0; gpu < std::ssize(totals); ++gpu) {
    if (totals[gpu] > 0) node.to_switches.push_back({gpu, 0, totals[gpu]});
  }
}

/// The counts are totals if, taken pair by pair, they would give some GPU more links than it can have.
void settle_pair_counts(NodeSketch& node, const Topology& reference) {
  if (std::ranges::max(links_of_each_gpu(node)) <= (node.model->links > 0 ? node.model->links : most_nvlinks)) return;
  std::vector<int> totals(node.gpus.size());
  std::vector<int> peers(node.gpus.size());
  for (const Bond& bond : node.to_gpus) {
    for (const int gpu : {bond.gpu, bond.peer}) {
      totals[gpu] = std::max(totals[gpu], bond.count);
      ++peers[gpu];
    }
  }
  // A switch joins all the GPUs that have links, so any other pattern is direct whatever the model.
  const auto linked = std::ranges::count_if(peers, [](int count) { return count > 0; });
  if (linked > 2 && std::ranges::count(peers, linked - 1) == linked) join_by_switches(node, totals, reference);
}

void supply_bonds(NodeSketch& node, const Topology& reference, Import& import) {
  int links = node.model->links;
  import.assume("nvlinks", std::to_string(links), "the links from each GPU to the others");
  if (const std::optional<Given> given = import.given("nvlinks")) {
    links = static_cast<int>(parse_integer(given->text, 0, most_cables, "the number of links", given->where));
  }
  const NodeSketch like = wired_like(reference, node);
  const bool is_usual_mesh =
      !like.to_gpus.empty() && links == node.model->links && std::ssize(node.gpus) <= reference.rank_count;
  if (links > 0 && is_usual_mesh) {
    node = like;
  } else {
    join_by_switches(node, std::vector<int>(node.gpus.size(), links), reference);
  }
}

}  // namespace

void settle_bonds(NodeSketch& node, const Topology& reference, Import& import) {
  if (node.bonds == NodeSketch::Bonds::unknown) return supply_bonds(node, reference, import);
  import.refuse_settings({"nvlinks"}, "it shows the links between its GPUs");
  if (node.bonds == NodeSketch::Bonds::per_pair) settle_pair_counts(node, reference);

  const std::vector<int> totals = links_of_each_gpu(node);
  const int most = std::ranges::max(totals);
  for (std::size_t gpu = 0; gpu < totals.size(); ++gpu) {
    if (totals[gpu] == most) continue;
    import.remark("GPUs with fewer links than the others",
                  fmt::format("{} ({} of {})", node.gpus[gpu].name, totals[gpu], most));
  }
}

}  // namespace collsim::importing
