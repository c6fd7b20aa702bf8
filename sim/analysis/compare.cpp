#include "sim/analysis/compare.h"

#include <algorithm>
#include <deque>

#include "sim/analysis/field.h"
#include "sim/analysis/stored_plans.h"
#include "sim/analysis/timing.h"

namespace collsim {
namespace {

/// A request has room for one schedule, so each of the others gets a request of its own.
struct SideStudy {
  SideStudy(const Network& network, RunRequest own) : request{std::move(own)}, study{network, request} {}

  RunRequest request;
  Study study;
};

}  // namespace

Comparison compare(const Topology& topology, const RunRequest& request,
                   std::span<const std::shared_ptr<const StoredSchedule>> schedules) {
  const Network network{topology};
  const Study study{network, request};
  const bool names_none =
      same_name(request.algorithm, "auto") || (request.schedule && request.algorithm == result_name(*request.schedule));
  std::deque<SideStudy> sides;
  Field field = field_of(study, names_none ? "fastest" : request.algorithm);
  for (const auto& schedule : schedules) {
    if (schedule == request.schedule) continue;
    RunRequest own = request;
    own.schedule = schedule;
    own.options.is_quiet = true;
    Field alone = field_of(sides.emplace_back(network, std::move(own)).study, "auto");
    field.contenders.insert(field.contenders.begin() + std::ssize(sides), std::move(alone.contenders.front()));
  }
  const std::size_t size_count = request.sizes.size();

  std::vector<Attempt> attempts;
  for (const auto& contender : field.contenders) {
    for (const Bytes size : request.sizes) attempts.push_back({contender.get(), size});
  }
  std::vector<std::optional<Result>> results = time_all(attempts, field.budget(), request.options.progress);

  Comparison comparison{std::vector<std::vector<Result>>(size_count), std::move(field.left_out)};
  for (std::size_t first = 0; first < results.size(); first += size_count) {
    const auto row = std::span{results}.subspan(first, size_count);
    if (std::ranges::all_of(row, &std::optional<Result>::has_value)) {
      for (std::size_t size = 0; size < size_count; ++size) comparison.by_size[size].push_back(std::move(*row[size]));
    } else {
      const std::string_view name = attempts[first].contender->name();
      comparison.left_out.push_back({std::string{name}, too_large_reason(name)});
    }
  }
  if (comparison.by_size.front().empty()) refuse_as_all_too_large();
  return comparison;
}

const Result& fastest_of(const std::vector<Result>& results) {
  return *std::ranges::min_element(results, is_faster, &Result::time);
}

}  // namespace collsim
