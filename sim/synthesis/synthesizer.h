// Makes schedules for one collective on one graph. docs/synthesis.md says how.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/algorithms/job.h"
#include "sim/core/random.h"
#include "sim/schedule/collective.h"

namespace collsim {

inline constexpr std::string_view synthesized_name = "synthesized";
inline constexpr int most_ranks_synthesized = 1024;

bool can_synthesize(Collective collective);

/// Names one of a synthesizer's schedules.
struct ScheduleDesign {
  int draft = 0;
  int chunks = 1;
  bool is_doubled = false;  ///< Two pipelines run out of step, so that each sends while the other waits.
  bool evens_flows = false;

  bool operator==(const ScheduleDesign&) const = default;
  bool operator<(const ScheduleDesign& other) const {
    return std::tie(draft, chunks, is_doubled, evens_flows) <
           std::tie(other.draft, other.chunks, other.is_doubled, other.evens_flows);
  }
};

struct Candidate {
  ScheduleDesign design;
  Duration guess;  ///< It allows for some contention, but only the engine can tell.
  /// What simulating it takes, in transfers that share little. Each counts for more where many flows share a link.
  double effort = 0;
};

/// What the busiest link or reducer needs for one byte of the buffer.
struct LinkLoad {
  Duration rounded;    ///< With whole slots.
  Duration unrounded;  ///< If the trees' shares were real numbers.
};

/// The constructor does the searching, once for all sizes. Threads may share a synthesizer.
class Synthesizer {
 public:
  /// `bound` is a time for one byte that no schedule can beat. Throws DoesNotApply if the job is past the limits.
  Synthesizer(const Job& job, Collective collective, Duration bound, Seed seed);
  ~Synthesizer();

  /// Throws DoesNotApply for a job of the wrong kind or size, at once. The constructor does this too.
  static void check(const Job& job, Collective collective);

  /// At least one, the most promising first. A library adds `overhead` to each step.
  std::vector<Candidate> candidates(Bytes size, Duration overhead = {}) const;
  Plan plan(const ScheduleDesign& design) const;
  /// In a few words, such as "18 packed trees, as a pipeline of 64 chunks, in 69 steps".
  std::string describe(const ScheduleDesign& design) const;
  LinkLoad busiest_link(const ScheduleDesign& design) const;

  /// For a runtime that makes its own pipeline, as MSCCL does: one chunk, and a power of two of slots in each block.
  ScheduleDesign plain_design(Bytes size, Duration overhead = {}) const;

 private:
  class Drafts;
  std::unique_ptr<const Drafts> drafts_;
};

}  // namespace collsim
