// What a collective must move, whatever the algorithm. Members go by their place in the group, and bytes are counted
// as shares of the size.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/bounds/graph.h"
#include "sim/bounds/query.h"

namespace collsim::bounding {

/// How the bytes that must cross a cut depend on who is on each side.
enum class Spread : std::uint8_t {
  whole,      ///< The whole buffer, if members are on both sides: all-reduce, broadcast, reduce.
  shards,     ///< A shard for each member of the larger side: all-gather, reduce-scatter.
  from_root,  ///< A shard for each member of the side without the root: gather, scatter.
  pairwise,   ///< Bytes of their own for each pair that is parted: all-to-all, send-recv.
};

struct Crossing {
  double in = 0;
  double out = 0;

  double larger() const { return in < out ? out : in; }
};

class Needs {
 public:
  explicit Needs(const BoundQuery& query);

  bool is_empty() const { return hub_ == members_; }
  Spread spread() const;
  /// Whether each byte of every member's result depends on that byte of every member's input.
  bool is_gossip() const { return collective_ == Collective::all_reduce; }
  bool has_root() const { return collsim::has_root(collective_); }
  /// The root; if there is none, the first member that has something to do with another.
  int hub() const { return hub_; }

  /// Whether either of two different members must hear from the other.
  bool connects(int a, int b) const;
  /// What one member has for a different one, if the spread is pairwise.
  double share(int from, int to) const;

  /// What must enter and leave each part. The members must all be in the first `count` parts.
  std::vector<Crossing> crossings(const Parts& parts, int count) const;
  /// The steps that `crossings` takes.
  std::int64_t work() const { return std::int64_t{members_} * (matrix_ == nullptr ? 1 : members_); }

 private:
  int next(int member) const { return (member + 1) % members_; }
  int first_connected() const;
  Crossing crossing_by_count(int held, bool holds_root) const;

  Collective collective_;
  int members_;
  const SizeMatrix* matrix_;
  Bytes largest_row_;
  int hub_ = 0;
};

}  // namespace collsim::bounding
