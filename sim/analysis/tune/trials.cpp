#include "sim/analysis/tune/trials.h"

#include <utility>

namespace collsim {
namespace {

/// It goes the way that the written rules will, so that they give the times promised.
RunRequest held_to(const nccl::Choice& choice, RunRequest request) {
  request.library.nccl_files.tuner = std::make_shared<const nccl::TunerConfig>(
      nccl::TunerConfig{{{.collective = request.collective, .choice = choice}}});
  request.options.is_quiet = true;
  return request;
}

}  // namespace

ChoiceTrials::Trial::Trial(const Network& network, RunRequest given, const nccl::Choice& choice)
    : request{held_to(choice, std::move(given))}, study{network, request}, contender{study, std::string{}} {}

ChoiceTrials::ChoiceTrials(const Network& network, RunRequest request)
    : network_{network}, request_{std::move(request)} {}

const Contender& ChoiceTrials::under(const nccl::Choice& choice) const {
  std::unique_lock lock{mutex_};
  const auto& trial = trials_[choice];
  lock.unlock();
  return trial.get([&] { return std::make_unique<Trial>(network_, request_, choice); })->contender;
}

Result ChoiceTrials::time(const nccl::Choice& choice, Bytes size) const {
  const Contender& contender = under(choice);
  if (request_.options.progress != nullptr) request_.options.progress->announce(contender.work(size));
  return contender.time(size, {}).value();
}

}  // namespace collsim
