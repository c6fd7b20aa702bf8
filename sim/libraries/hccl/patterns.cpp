#include "sim/libraries/hccl/patterns.h"

#include "sim/algorithms/patterns/all_to_all.h"
#include "sim/algorithms/patterns/binomial.h"
#include "sim/algorithms/patterns/bruck.h"
#include "sim/algorithms/patterns/direct.h"
#include "sim/algorithms/patterns/halving_doubling.h"
#include "sim/algorithms/patterns/ring.h"
#include "sim/algorithms/patterns/two_level.h"
#include "sim/schedule/compose.h"

namespace collsim::hccl {

using namespace symbols;

namespace {

/// All add into member 0, and then all read from it.
Pattern star_all_reduce(int p) { return there_and_back(Pattern{.members = p}.step({from_root(p), slot(0)})); }

/// Members are numbered node by node, and slot i is member i's block. On one node, the rails have no steps.
class Levels {
 public:
  Levels(Algorithm algorithm, const Layout& layout)
      : algorithm_{algorithm}, nodes_{layout.nodes}, node_size_{layout.node_size}, members_{nodes_ * node_size_} {}

  Pattern all_reduce() const {
    if (algorithm_ == Algorithm::star) return star_all_reduce(members_);
    if (algorithm_ == Algorithm::recursive_doubling) return recursive_doubling_all_reduce(members_);
    if (algorithm_ == Algorithm::pipeline) return there_and_back(pipeline());
    return two_level_all_reduce(direct_all_gather(node_size_), rail_all_reduce(), {}, then);
  }

  /// Inside the nodes first, so that every rail carries every node's blocks.
  Pattern all_gather() const {
    if (algorithm_ == Algorithm::pipeline) return pipeline();
    const SlotMap of_my_node{members_, 1, [&](const Expr& position, const Expr& /*part*/) {
                               return self / node_size_ * node_size_ + position;
                             }};
    return then(within(meshes(), of_my_node, direct_all_gather(node_size_)),
                within(rails(), whole_buffer(members_, nodes_), rail_all_gather()));
  }

  /// The root hands each of its neighbours the blocks of that one's rail.
  Pattern scatter() const {
    Teams roots_mesh = meshes();
    roots_mesh.takes_part = self < node_size_;
    const SlotMap by_rail{members_, nodes_, [&](const Expr& rail, const Expr& node) { return block_of(node, rail); }};
    const SlotMap of_my_rail{members_, 1,
                             [&](const Expr& node, const Expr& /*part*/) { return block_of(node, self % node_size_); }};
    return then(within(roots_mesh, by_rail, direct_scatter(node_size_)),
                within(rails(), of_my_rail, binomial_scatter(nodes_)));
  }

  Pattern gather() const { return reversed(scatter(), Action::copy); }
  Pattern broadcast() const { return then(scatter(), spread()); }
  Pattern reduce() const { return then(reversed(spread(), Action::reduce), gather()); }

  /// Onto the receiver's rail, and then to one node at a time.
  Pattern all_to_all(const SizeMatrix* sizes) const {
    if (nodes_ == 1) return direct_all_to_all(members_, sizes);
    Pattern pattern = two_level_all_to_all(nodes_, node_size_, sizes);
    const Payload along_rail = pattern.lanes.back().back().steps.front().sends.front().payload;
    pattern.lanes.back().pop_back();
    // A step for each distance, and not rounds of one, so that the engine can fold them.
    for (int distance = 0; distance < nodes_; ++distance)
      pattern.step({within(rails(), shift(nodes_, distance)), along_rail});
    return pattern;
  }

 private:
  Teams meshes() const { return strided_teams(members_, node_size_, 1); }
  Teams rails() const { return strided_teams(members_, nodes_, node_size_); }
  Expr block_of(const Expr& node, const Expr& position) const { return node * node_size_ + position; }

  /// NHR and NB both send ⌊(m - 1 + d) / 2d⌋ blocks a distance d = 1, 2, 4, ..., which is what PAT does.
  Pattern rail_all_gather() const {
    if (algorithm_ == Algorithm::ring) return ring_all_gather(nodes_);
    return algorithm_ == Algorithm::rhd ? recursive_doubling_all_gather(nodes_) : pat_all_gather(nodes_);
  }

  Pattern rail_all_reduce() const {
    if (algorithm_ == Algorithm::ring) return ring_all_reduce(nodes_);
    if (algorithm_ == Algorithm::rhd) return rabenseifner_all_reduce(nodes_);
    return there_and_back(rail_all_gather());
  }

  /// Brings scattered blocks to everyone.
  Pattern spread() const { return two_level_all_gather(direct_all_gather(node_size_), rail_all_gather()); }

  /// An all-gather in which a member passes each block on along its rail while it spreads that block in its node.
  Pattern pipeline() const {
    const auto from_behind = [&](const Expr& distance) { return slot((self - distance * node_size_) % members_); };
    const Pairing neighbours = within(meshes(), everyone_else(node_size_));
    const Step both{{{shift(members_, node_size_), from_behind(round)}, {neighbours, from_behind(round)}}};
    Pattern pattern{.members = members_, .slots = members_};
    pattern.lanes.back().push_back(Repeat{nodes_ - 1, {both}});
    return pattern.step({neighbours, from_behind(nodes_ - 1)});
  }

  Algorithm algorithm_;
  int nodes_;
  int node_size_;
  int members_;
};

}  // namespace

Pattern pattern_of(Collective collective, Algorithm algorithm, const Layout& layout, const SizeMatrix* sizes) {
  const Levels levels{algorithm, layout};
  switch (collective) {
    case Collective::all_reduce:
    case Collective::barrier: return levels.all_reduce();
    case Collective::all_gather: return levels.all_gather();
    case Collective::reduce_scatter: return reversed(levels.all_gather(), Action::reduce);
    case Collective::broadcast: return levels.broadcast();
    case Collective::reduce: return levels.reduce();
    case Collective::all_to_all: return levels.all_to_all(sizes);
    case Collective::gather: return levels.gather();
    case Collective::scatter: return levels.scatter();
    case Collective::send_recv: break;
  }
  return send_to_next(layout.nodes * layout.node_size);
}

}  // namespace collsim::hccl
