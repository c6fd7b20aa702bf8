#include "sim/analysis/field.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include "sim/core/names.h"

namespace collsim {
namespace {

Field planned(const Study& study, const std::vector<Algorithm>& algorithms) {
  std::vector<std::unique_ptr<Contender>> contenders(algorithms.size());
  std::vector<std::string> reasons(algorithms.size());
  tbb::parallel_for(std::size_t{0}, algorithms.size(), [&](std::size_t index) {
    try {
      contenders[index] = std::make_unique<Contender>(study, algorithms[index]);
    } catch (const DoesNotApply& refusal) {
      reasons[index] = refusal.what();
    }
  });
  Field field;
  for (std::size_t index = 0; index < algorithms.size(); ++index) {
    if (contenders[index]) {
      field.contenders.push_back(std::move(contenders[index]));
    } else {
      field.left_out.push_back({std::string{algorithms[index].name}, reasons[index]});
    }
  }
  return field;
}

[[noreturn]] void refuse(const Study& study, const LeftOut& left_out) {
  std::vector<std::string_view> usable;
  for (const auto& contender : planned(study, algorithms_for(study.request().collective)).contenders)
    usable.push_back(contender->name());
  throw InputError{{"--algorithm"},
                   fmt::format("{} does not apply here: {}; choose one of: {}", left_out.algorithm, left_out.reason,
                               fmt::join(usable, ", "))};
}

}  // namespace

Field field_of(const Study& study) {
  const RunRequest& request = study.request();
  if (same_name(request.algorithm, "auto") || same_name(request.algorithm, "fastest")) {
    return planned(study, algorithms_for(request.collective));
  }
  std::vector<std::string> names;
  boost::split(names, request.algorithm, boost::is_any_of(","));
  std::vector<Algorithm> named;
  named.reserve(names.size());
  for (const std::string& name : names)
    named.push_back(algorithm_named(request.collective, boost::trim_copy(name), {"--algorithm"}));

  Field field = planned(study, named);
  if (!field.left_out.empty()) refuse(study, field.left_out.front());
  field.is_named = true;
  return field;
}

std::string too_large_reason(std::string_view algorithm) {
  return fmt::format("it has too many transfers here to try unasked; --algorithm {} tries it", algorithm);
}

}  // namespace collsim
