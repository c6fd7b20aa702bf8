#include "sim/analysis/entrants.h"

#include <algorithm>

#include <fmt/core.h>

#include "sim/analysis/own_algorithm.h"
#include "sim/analysis/stored_plans.h"
#include "sim/analysis/verify.h"
#include "sim/core/names.h"
#include "sim/core/threads.h"
#include "sim/synthesis/synthesizer.h"

namespace collsim {
namespace {

Entrant entrant_for(const Study& study, const Planner& planner) {
  return {planner.name, [&study, planner](Observer* observer) {
            return std::make_unique<PlannedContender>(study, planner, observer);
          }};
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
    own.push_back(entrant_for(study, planner_of(*algorithm)));
  }
  entrants.insert(entrants.begin(), own.begin(), own.end());
}

}  // namespace

std::vector<Entrant> librarys_own(const Study& study) {
  std::vector<Entrant> entrants;
  if (study.session() == nullptr) return entrants;
  for (const Recipe& recipe : study.recipes(1_B)) {
    entrants.push_back({recipe.algorithm, [&study, name = recipe.algorithm](Observer* observer) {
                          return std::make_unique<PlannedContender>(study, name, observer);
                        }});
  }
  return entrants;
}

void add_ours(const Study& study, std::vector<Entrant>& entrants) {
  for (const Algorithm& algorithm : algorithms_for(study.request().collective)) {
    if (std::ranges::count(entrants, algorithm.name, &Entrant::name) == 0)
      entrants.push_back(entrant_for(study, {std::string{algorithm.name}, algorithm.plan}));
  }
  add_callers_own(study, entrants);
}

Field planned(const std::vector<Entrant>& entrants, Observer* observer) {
  std::vector<std::unique_ptr<Contender>> contenders(entrants.size());
  std::vector<std::string> reasons(entrants.size());
  in_parallel(entrants.size(), [&](std::size_t index) {
    try {
      contenders[index] = entrants[index].plan(observer);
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

Field built_in_field(const Study& study, Observer* observer) {
  std::vector<Entrant> entrants;
  try {
    entrants = librarys_own(study);
  } catch (const DoesNotApply&) {
    // Then there are only ours.
  }
  add_ours(study, entrants);
  return planned(entrants, observer);
}

}  // namespace collsim
