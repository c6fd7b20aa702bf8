#include "sim/analysis/field.h"

#include <algorithm>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/own_algorithm.h"
#include "sim/analysis/stored_plans.h"
#include "sim/analysis/synthesis/synthesized.h"
#include "sim/analysis/verify.h"
#include "sim/core/names.h"
#include "sim/core/threads.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

/// Synthesis is tried unasked up to this many ranks.
constexpr int most_ranks_synthesized_unasked = 64;

/// One of the library's algorithms, one that we plan, or `synthesized`.
struct Entrant {
  std::string name;
  std::optional<Planner> ours;
};

/// Throws DoesNotApply if the library has nothing for the job.
std::vector<Entrant> librarys_own(const Study& study) {
  std::vector<Entrant> entrants;
  if (study.session() == nullptr) return entrants;
  for (const Recipe& recipe : study.recipes(1_B)) entrants.push_back({recipe.algorithm});
  return entrants;
}

Planner planner_of(const OwnAlgorithm& own) {
  return {own.name, [&own](const Job& job) {
            const StoredSchedule stored = own.write(job);
            if (stored.flaw) throw WrongSchedule{stored, *stored.flaw};
            return plan_of(stored, job);
          }};
}

void add_callers_own(const Study& study, std::vector<Entrant>& entrants) {
  std::vector<std::string_view> taken = names_in(entrants);
  taken.insert(taken.end(), {"auto", "fastest", synthesized_name});
  std::vector<Entrant> own;
  for (const auto& algorithm : study.request().own_algorithms) {
    if (std::ranges::any_of(taken, [&](std::string_view name) { return same_name(name, algorithm->name); }))
      throw InputError{fmt::format("another algorithm is called '{}'; give yours a name of its own", algorithm->name)};
    taken.emplace_back(algorithm->name);
    own.push_back({algorithm->name, planner_of(*algorithm)});
  }
  entrants.insert(entrants.begin(), own.begin(), own.end());
}

void add_ours(const Study& study, std::vector<Entrant>& entrants) {
  for (const Algorithm& algorithm : algorithms_for(study.request().collective)) {
    if (std::ranges::count(entrants, algorithm.name, &Entrant::name) == 0)
      entrants.push_back({std::string{algorithm.name}, Planner{std::string{algorithm.name}, algorithm.plan}});
  }
  add_callers_own(study, entrants);
}

std::unique_ptr<Contender> contender_for(const Study& study, const Entrant& entrant, Observer* observer) {
  if (entrant.ours) return std::make_unique<PlannedContender>(study, *entrant.ours, observer);
  if (entrant.name == synthesized_name) return std::make_unique<Synthesized>(study, observer);
  return std::make_unique<PlannedContender>(study, entrant.name, observer);
}

Field planned(const Study& study, const std::vector<Entrant>& entrants, Observer* observer) {
  std::vector<std::unique_ptr<Contender>> contenders(entrants.size());
  std::vector<std::string> reasons(entrants.size());
  in_parallel(entrants.size(), [&](std::size_t index) {
    try {
      contenders[index] = contender_for(study, entrants[index], observer);
    } catch (const DoesNotApply& refusal) {
      reasons[index] = refusal.what();
    }
  });
  Field field;
  for (std::size_t index = 0; index < entrants.size(); ++index) {
    if (contenders[index]) {
      field.contenders.push_back(std::move(contenders[index]));
    } else {
      field.left_out.push_back({entrants[index].name, reasons[index]});
    }
  }
  return field;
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
    refuse_unknown(what, list, choices, {"--algorithm"});
  }
  std::vector<Entrant> named;
  named.reserve(names.size());
  for (const std::string& name : names) named.push_back(row_named(all, boost::trim_copy(name), what, {"--algorithm"}));

  Field field = planned(study, named, observer);
  field.is_named = true;
  if (field.left_out.empty()) return field;
  std::vector<std::string> usable;
  for (const auto& contender : built_in_field(study).contenders) usable.emplace_back(contender->name());
  throw InputError{{"--algorithm"},
                   fmt::format("{} does not apply here: {}; choose one of: {}", field.left_out.front().algorithm,
                               field.left_out.front().reason, fmt::join(usable, ", "))};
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
  if (is_auto) return planned(study, entrants, observer);
  const bool is_fastest = same_name(algorithms, "fastest");
  if (!is_fastest || is_worth_synthesizing(study)) entrants.push_back({std::string{synthesized_name}});
  return is_fastest ? planned(study, entrants, observer) : named_field(study, algorithms, entrants, observer);
}

Planner planner_of(const StoredSchedule& stored) {
  const int chunks = stored.schedule.parts.front().chunks;
  return {result_name(stored), [&stored](const Job& job) { return plan_of(stored, job); },
          chunks > 1 ? std::optional{chunks} : std::nullopt, stored.protocol};
}

}  // namespace

Field built_in_field(const Study& study, Observer* observer) {
  std::vector<Entrant> entrants;
  try {
    entrants = librarys_own(study);
  } catch (const DoesNotApply&) {
    // Then there are only ours.
  }
  add_ours(study, entrants);
  return planned(study, entrants, observer);
}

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
