// The algorithms that could answer a request, and planning them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/analysis/contender.h"

namespace collsim {

/// Where the user named no algorithm, one is left out if it needs more transfers than this simulated one by one, or
/// more in flight at once: that would take minutes and gigabytes.
inline constexpr Budget unasked_budget{.legs = 40'000'000, .in_flight = 2'500'000, .counted = 200'000'000};

struct Field {
  std::vector<std::unique_ptr<Contender>> contenders;  ///< In the order of the registry, or as named.
  std::vector<LeftOut> left_out;
  bool is_named = false;

  Budget budget() const { return is_named ? Budget{} : unasked_budget; }
};

/// An algorithm that has not been planned yet.
struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Contender>(Observer* observer)> plan;  ///< Throws DoesNotApply.
};

/// Throws DoesNotApply if the library has nothing for the job.
std::vector<Entrant> librarys_own(const Study& study);
/// Adds those of our algorithms that the library's don't hide, and puts the caller's own before them all.
void add_ours(const Study& study, std::vector<Entrant>& entrants);
Field planned(const std::vector<Entrant>& entrants, Observer* observer);

/// Every algorithm that applies, the library's included, but for `synthesized`.
Field built_in_field(const Study& study, Observer* observer = nullptr);

}  // namespace collsim
