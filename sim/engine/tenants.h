// Tells the schedule that is being timed from the background jobs that share its network.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/engine/lanes.h"

namespace collsim {

class Tenants {
 public:
  /// The background jobs are the last of the parts.
  Tenants(std::int32_t parts, std::span<const IndexRange> background)
      : foreground_{0, background.empty() ? parts : background.front().first}, job_of_(parts - foreground_.end) {
    for (const IndexRange job : background) {
      std::fill_n(job_of_.begin() + (job.first - foreground_.end), job.size(), jobs_.size());
      jobs_.push_back({job});
    }
  }

  IndexRange foreground() const { return foreground_; }
  bool foreground_is_busy() const { return flows_ > 0; }

  /// Counts flows in flight. Says whether the part is in the foreground.
  bool add_flows(std::int32_t part, int count) {
    if (part < foreground_.end) {
      flows_ += count;
      return true;
    }
    Job& job = jobs_[job_of_[part - foreground_.end]];
    job.flows += count;
    job.has_sent = true;
    return false;
  }

  /// Says whether there was any. One that sends nothing is left to rest.
  bool restart_idle_background(Lanes& lanes) {
    bool has_restarted = false;
    for (Job& job : jobs_) {
      if (job.flows > 0 || !std::exchange(job.has_sent, false)) continue;
      lanes.start_again(job.parts);
      has_restarted = true;
    }
    return has_restarted;
  }

 private:
  struct Job {
    IndexRange parts;
    std::int64_t flows = 0;
    bool has_sent = false;
  };

  IndexRange foreground_;
  std::int64_t flows_ = 0;
  std::vector<std::size_t> job_of_;  // For each part in the background.
  std::vector<Job> jobs_;
};

}  // namespace collsim
