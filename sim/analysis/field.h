// The algorithms that a request names, planned.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/analysis/compare.h"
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

/// `fastest` names every algorithm that applies, and so does `auto` where the library makes no choice. Naming one that
/// does not apply is an InputError. The library's own come first, and hide ours of the same name. A request's
/// schedule comes before them all, and is alone under `auto` or its own name. `fastest` ends with `synthesized`, if
/// there are few ranks.
Field field_of(const Study& study, const std::string& algorithms, Observer* observer = nullptr);

/// Every algorithm that applies, the library's included, but for `synthesized`.
Field built_in_field(const Study& study, Observer* observer = nullptr);

/// Says why an algorithm went over the budget.
std::string too_large_reason(std::string_view algorithm);
[[noreturn]] void refuse_as_all_too_large();

/// Times that differ by rounding alone are a tie.
inline bool is_faster(Duration a, Duration b) { return a < b * (1 - 1e-9); }

}  // namespace collsim
