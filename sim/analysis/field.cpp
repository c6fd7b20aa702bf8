#include "sim/analysis/field.h"

#include <algorithm>
#include <span>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/stored_plans.h"
#include "sim/analysis/synthesis/synthesized.h"
#include "sim/core/names.h"
#include "sim/libraries/nccl/environment/vocabulary.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

/// Synthesis is tried unasked up to this many ranks.
constexpr int most_ranks_synthesized_unasked = 64;

/// For a name that is not among the choices, but is one of NCCL's.
void refuse_if_ruled_out(const std::string& given, std::span<const std::string_view> choices) {
  for (const auto& [name, algorithm] : nccl::algorithm_names) {
    if (!same_name(name, boost::erase_all_copy(given, "-"))) continue;
    throw InputError{{"--algorithm"},
                     fmt::format("NCCL does not run {} here (--env NCCL_ALGO={} says why); choose one of: {}", given,
                                 name, fmt::join(choices, ", "))};
  }
}

Field named_field(const Study& study, const std::string& list, const std::vector<Entrant>& all, Observer* observer) {
  std::vector<std::string> names;
  boost::split(names, list, boost::is_any_of(","));
  const std::string what = fmt::format("{} algorithm", name_of(collective_names, study.request().collective));
  if (names.size() == 1 && std::ranges::none_of(all, [&](const Entrant& entrant) {
        return same_name(entrant.name, boost::trim_copy(list));
      })) {
    std::vector<std::string_view> choices = names_in(all);
    choices.insert(choices.begin(), {"auto", "fastest"});
    if (study.library() == LibraryName::nccl) refuse_if_ruled_out(list, choices);
    refuse_unknown(what, list, choices, {"--algorithm"});
  }
  std::vector<Entrant> named;
  named.reserve(names.size());
  for (const std::string& name : names) named.push_back(row_named(all, boost::trim_copy(name), what, {"--algorithm"}));

  Field field = planned(named, observer);
  field.is_named = true;
  if (field.left_out.empty()) return field;
  std::vector<std::string> usable;
  for (const auto& contender : built_in_field(study).contenders) usable.emplace_back(contender->name());
  throw InputError{{"--algorithm"},
                   fmt::format("{} does not apply here: {}; choose one of: {}", field.left_out.front().algorithm,
                               field.left_out.front().reason, fmt::join(usable, ", "))};
}

Entrant synthesized_entrant(const Study& study) {
  return {std::string{synthesized_name},
          [&study](Observer* observer) { return std::make_unique<Synthesized>(study, observer); }};
}

bool is_worth_synthesizing(const Study& study) {
  const RunRequest& request = study.request();
  return !request.leaves_out_ours && can_synthesize(request.collective) && !request.matrix && study.rank_count() > 1 &&
         study.rank_count() <= most_ranks_synthesized_unasked;
}

Field field_of_algorithms(const Study& study, const std::string& algorithms, Observer* observer) {
  const bool is_auto = same_name(algorithms, "auto");
  std::vector<Entrant> entrants;
  try {
    entrants = librarys_own(study);
  } catch (const DoesNotApply& refusal) {
    if (is_auto && !study.request().options.is_quiet) {
      spdlog::warn("{} has no algorithm here: {}; this is the fastest of ours, at its costs",
                   name_of(library_names, study.library()), refusal.what());
    }
  }
  if (is_auto && !entrants.empty()) {
    Field field{.is_named = true};
    field.contenders.push_back(std::make_unique<PlannedContender>(study, "", observer));
    return field;
  }
  if (entrants.empty() || !study.request().leaves_out_ours) add_ours(study, entrants);
  if (is_auto) return planned(entrants, observer);
  const bool is_fastest = same_name(algorithms, "fastest");
  if (!is_fastest || is_worth_synthesizing(study)) entrants.push_back(synthesized_entrant(study));
  return is_fastest ? planned(entrants, observer) : named_field(study, algorithms, entrants, observer);
}

Planner planner_of(const StoredSchedule& stored) {
  const int chunks = stored.schedule.parts.front().chunks;
  return {result_name(stored), [&stored](const Job& job) { return plan_of(stored, job); },
          chunks > 1 ? std::optional{chunks} : std::nullopt, stored.protocol};
}

}  // namespace

Field field_of(const Study& study, const std::string& algorithms, Observer* observer) {
  const StoredSchedule* stored = study.request().schedule.get();
  if (stored == nullptr) return field_of_algorithms(study, algorithms, observer);
  const bool is_alone = same_name(algorithms, "auto") || algorithms == result_name(*stored);
  Field field = is_alone ? Field{.is_named = true} : field_of_algorithms(study, algorithms, observer);
  field.contenders.insert(field.contenders.begin(),
                          std::make_unique<PlannedContender>(study, planner_of(*stored), observer));
  return field;
}

std::string too_large_reason(std::string_view algorithm) {
  return fmt::format("it has too many transfers here to try unasked; --algorithm {} tries it", algorithm);
}

void refuse_as_all_too_large() {
  throw InputError{"every algorithm has too many transfers here to try unasked; name one with --algorithm"};
}

}  // namespace collsim
