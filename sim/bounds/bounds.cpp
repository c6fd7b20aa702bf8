#include "sim/bounds/bounds.h"

#include "sim/bounds/ceiling.h"
#include "sim/bounds/exact_cuts.h"
#include "sim/bounds/exact_partition.h"
#include "sim/bounds/latency.h"
#include "sim/bounds/levels.h"
#include "sim/bounds/sparse_cuts.h"
#include "sim/bounds/volume.h"

namespace collsim {
namespace bounding {
namespace {

/// The cheap searches come first, as a low ceiling lets the exact ones skip most of their work.
Bound bound_for_one_byte(const Graph& graph, const Needs& needs) {
  Ceiling ceiling{graph, needs};
  try_levels(ceiling);
  if (needs.spread() == Spread::pairwise) {
    try_sparse_cuts(ceiling);
    try_volume(ceiling);
  } else {
    find_worst_cut(ceiling);
    if (needs.is_gossip()) find_worst_partition(ceiling);
  }
  return ceiling.for_one_byte();
}

}  // namespace
}  // namespace bounding

Bounds::Bounds(const Network& network, const BoundQuery& query) : latency_{.reason = "nothing needs to be sent"} {
  const bounding::Needs needs{query};
  if (needs.is_empty()) return;
  const bounding::Graph graph{network, query};
  latency_ = bounding::latency_bound(graph, needs, query.pays_alpha ? network.topology().cost.alpha : Duration{});
  if (query.collective != Collective::barrier) one_byte_ = bounding::bound_for_one_byte(graph, needs);
}

Bound Bounds::at(Bytes size, int calls) const {
  const Duration time = one_byte_.time * (size / 1_B);
  const Duration latency = latency_.time / calls;
  return time > latency ? Bound{time, one_byte_.kind, one_byte_.reason}
                        : Bound{latency, latency_.kind, latency_.reason};
}

}  // namespace collsim
