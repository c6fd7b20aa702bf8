// One collective, timed under any choice that a tuner plugin could make.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "sim/analysis/contender.h"
#include "sim/libraries/nccl/environment/files.h"

namespace collsim {

/// Each choice is set up once, for all sizes. Threads may share it, and the network must outlive it.
class ChoiceTrials {
 public:
  ChoiceTrials(const Network& network, RunRequest request);

  Result time(const nccl::Choice& choice, Bytes size) const;
  /// These two are as in `Contender`.
  Duration least_time(const nccl::Choice& choice, Bytes size) const { return under(choice).least_time(size); }
  Duration rough_time(const nccl::Choice& choice, Bytes size) const { return under(choice).rough_time(size); }

 private:
  struct Trial {
    Trial(const Network& network, RunRequest given, const nccl::Choice& choice);

    RunRequest request;
    Study study;
    PlannedContender contender;
  };

  const Contender& under(const nccl::Choice& choice) const;

  const Network& network_;
  RunRequest request_;
  mutable std::mutex mutex_;
  mutable std::map<nccl::Choice, Lazy<std::unique_ptr<Trial>>> trials_;
};

}  // namespace collsim
