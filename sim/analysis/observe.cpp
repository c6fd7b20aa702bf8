#include "sim/analysis/observe.h"

#include "sim/analysis/field.h"

namespace collsim {

Observation observe(const Network& network, const RunRequest& request, Bytes size, Observer& observer) {
  const Study study{network, request};
  const Field field = field_of(study, request.algorithm, &observer);
  const Contender& contender = *field.contenders.front();
  if (request.options.progress != nullptr) request.options.progress->announce(contender.work(size));
  return {contender.time(size, {}).value(), study.library_log()};
}

}  // namespace collsim
