// What every schedule of a job must do, whoever made it.
#pragma once

#include <algorithm>
#include <optional>

#include <gtest/gtest.h>

#include "sim/algorithms/job.h"
#include "sim/schedule/verifier/verifier.h"

namespace collsim {

/// `schedule` is for a buffer of one byte. Each part runs on all of the job's ranks, with the root first.
inline void expect_right_for(const Job& job, Collective collective, const Schedule& schedule) {
  const std::optional<Flaw> flaw = verify(schedule, collective);
  EXPECT_FALSE(flaw) << describe(flaw.value_or(Flaw{}));
  Bytes covered;
  for (const Part& part : schedule.parts) {
    covered += part.size;
    EXPECT_TRUE(std::ranges::is_permutation(part.channel.ranks, job.group));
    EXPECT_TRUE(!has_root(collective) || part.channel.ranks.front() == job.group[job.root]);
  }
  EXPECT_NEAR(covered / 1_B, 1, 1e-12);
}

}  // namespace collsim
