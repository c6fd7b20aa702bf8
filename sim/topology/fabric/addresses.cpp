// Each choice on a path uses up one digit of the destination's address: the sender's NIC, then a parent at each tier,
// and last, at the spine above the destination, one of its NICs.
//
// That last choice would be the same for every sender, and so leave all of a GPU's NICs but one idle. Link order mends
// this. The k leaves of a GPU's NICs are put in k planes, and the spines in k blocks. A leaf of plane p lists its
// spines from block p on, so its choice in block t leads to block p + t. A spine of that block lists the planes from p
// + t downward, so its choice t leads back to plane p. An address repeats t in the spine's digit, and a transfer thus
// ends in the plane in which it began. The GPUs of a node begin in different planes.
#include "sim/topology/fabric/addresses.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace collsim {
namespace {

/// 1 if there is no choice of NICs, or if the spines don't split into as many blocks.
int planes_of(const Clos& clos) {
  const int planes = clos.hosts.ports_per_rank;
  return clos.rails && !clos.tiers.empty() && clos.tiers.front().parents % planes == 0 ? planes : 1;
}

/// Numbers the ranks leaf by leaf, so that those of one leaf are spread over all its uplinks. It leaves no gaps in a
/// partly filled unit: they would give the first spines more destinations than the last.
int place_of(const Clos& clos, int node, int rank_in_node) {
  const int ranks = clos.hosts.ranks_per_node;
  if (!clos.rails) return node * ranks + rank_in_node;
  const int first_node = node - node % clos.ports_per_leaf;
  const int nodes_in_unit = std::min(clos.ports_per_leaf, clos.hosts.nodes - first_node);
  return first_node * ranks + rank_in_node * nodes_in_unit + (node - first_node);
}

/// The digits that switches read. A path may turn at any tier, so the block goes into each digit after the first.
std::int64_t switch_digits(const Clos& clos, int place) {
  const int planes = planes_of(clos);
  if (planes == 1) return place;
  const int spines = clos.tiers.front().parents;
  int rest = place / (spines / planes);
  const int block = rest % planes;
  std::int64_t digits = place % spines;
  std::int64_t weight = spines;
  for (const ClosTier& tier : std::span{clos.tiers}.subspan(1)) {
    digits += weight * (rest % tier.parents);
    weight *= tier.parents;
    rest = rest / tier.parents + block;
  }
  return digits + weight * (rest % planes);
}

}  // namespace

std::vector<int> addresses_of(const Clos& clos) {
  const int nics = clos.hosts.ports_per_rank;
  const int ranks = clos.hosts.ranks_per_node;
  std::vector<int> addresses;
  if (!clos.rails && nics == 1) return addresses;
  for (Rank rank = 0; rank < clos.hosts.nodes * ranks; ++rank) {
    const std::int64_t address = switch_digits(clos, place_of(clos, rank / ranks, rank % ranks)) * nics + rank % nics;
    addresses.push_back(static_cast<int>(address % std::numeric_limits<int>::max()));
  }
  return addresses;
}

void order_uplinks(const Clos& clos, std::span<Link> uplinks) {
  const int planes = planes_of(clos);
  if (planes == 1) return;
  const int spines = clos.tiers.front().parents;
  const Link first = uplinks.front();
  std::ranges::stable_sort(uplinks, {}, [&](const Link& link) {
    const int rail = (link.a - first.a) % clos.hosts.ports_per_node;
    const int plane = (rail / planes + rail) % planes;
    return (link.b - first.b + spines - plane * (spines / planes)) % spines;
  });
}

}  // namespace collsim
