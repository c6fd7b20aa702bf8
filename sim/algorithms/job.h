// What an algorithm is asked for, and what it answers with.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "sim/routing/network.h"
#include "sim/schedule/pattern.h"
#include "sim/schedule/schedule.h"
#include "sim/schedule/size_matrix.h"

namespace collsim {

struct Job {
  const Network& network;
  std::span<const Rank> group;
  int channels = 1;
  int root = 0;                        ///< A position in the group.
  bool keeps_order = false;            ///< Rings and nodes must follow the group's order.
  const SizeMatrix* matrix = nullptr;  ///< For an uneven all-to-all.

  int size() const { return static_cast<int>(group.size()); }
  /// The group, turned so that the root comes first.
  std::vector<Rank> from_root() const;
  /// `ranks` are the group in another order. There must be a matrix.
  SizeMatrix matrix_in_order_of(std::span<const Rank> ranks) const;
};

/// One plan serves every size.
struct Plan {
  Schedule per_byte;  ///< For a buffer of one byte.
  /// For a pipeline, how many transfers a chunk passes through in turn; the number of chunks follows from this and the
  /// size. 1 means that the data is not cut into chunks.
  int stages = 1;
};

/// Thrown by an algorithm that can't do a job. The message is a clause that says why: "it needs ...".
class DoesNotApply : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// Runs a copy of the pattern on each channel, with an equal share of the data.
Plan on_channels(const Pattern& pattern, std::vector<Channel> channels);

/// Runs the pattern with its members on these ranks, once for each of the job's channels.
Plan on_ranks(const Job& job, const Pattern& pattern, const std::vector<Rank>& ranks);

/// Runs the plans at once, each on an equal share of the data.
Plan side_by_side(const std::vector<Plan>& plans);

/// Makes a pipeline of a plan.
Plan in_chunks(Plan plan, int stages);

}  // namespace collsim
