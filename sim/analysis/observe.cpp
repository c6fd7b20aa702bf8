#include "sim/analysis/observe.h"

#include "sim/analysis/study.h"

namespace collsim {

Result observe(const Network& network, const RunRequest& request, Bytes size, Observer& observer) {
  const Study study{network, request};
  const Contender contender{study, algorithm_named(request.collective, request.algorithm, {"--algorithm"}), &observer};
  if (request.options.progress != nullptr) request.options.progress->announce(contender.work(size));
  return contender.time(size).value();
}

}  // namespace collsim
