// A schedule with what a file says about it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/schedule/collective.h"
#include "sim/schedule/schedule.h"
#include "sim/schedule/verifier/flaw.h"

namespace collsim {

/// What first goes wrong in a file, in the file's own terms.
struct FileFlaw {
  Flaw::Kind kind = Flaw::Kind::malformed;
  int line = 0;  ///< 0 if no one line is to blame.
  std::optional<int> rank;
  std::optional<int> block;  ///< MSCCL's thread block.
  std::optional<int> step;
  std::string chunk;  ///< Such as "o[3]" or "output slot 3"; empty if it is about none.
  std::string cause;
};

inline constexpr auto flaw_kinds = std::to_array<Named<Flaw::Kind>>({
    {"invalid step", Flaw::Kind::malformed},
    {"unready read", Flaw::Kind::unready_read},
    {"lost contribution", Flaw::Kind::lost_contribution},
    {"doubled contribution", Flaw::Kind::doubled_contribution},
    {"wrong data", Flaw::Kind::wrong_data},
    {"race", Flaw::Kind::race},
    {"deadlock", Flaw::Kind::deadlock},
    {"wrong rank count", Flaw::Kind::wrong_rank_count},
});

/// Such as "ring.xml:14: race at rank 0, block 2, step 1: o[3] is also written by ...".
std::string describe(const FileFlaw& flaw, const std::string& path);

struct StoredSchedule {
  std::string name;
  Collective collective = Collective::all_reduce;
  /// The parts' sizes count only as shares of their sum. A file numbers the ranks from 0, in ascending order.
  Schedule schedule;
  int stages = 1;  ///< As in a plan. If above 1, the number of chunks follows from the size, and not from the parts.
  std::optional<Bytes> least_size;  ///< The sizes that it is meant for, both included.
  std::optional<Bytes> most_size;

  // Reading sets the rest.
  std::string path;
  int ranks = 0;
  std::string protocol;  ///< NCCL's, if the file names one.
  /// Reading verifies. If there is a flaw, the schedule is empty. One from MSCCL XML holds sizes and waits but no
  /// slots, so it can be timed, but not verified again or written.
  std::optional<FileFlaw> flaw;
  std::vector<std::string> warnings;
  /// For the program of each part, the line that gives each transfer of its listing.
  std::map<std::shared_ptr<const Program>, std::vector<int>> lines;

  int root() const { return has_root(collective) ? schedule.parts.front().channel.ranks.front() : 0; }
};

}  // namespace collsim
