// The algorithms that a request names, planned.
#pragma once

#include <string>
#include <string_view>

#include "sim/analysis/entrants.h"

namespace collsim {

/// `fastest` names every algorithm that applies, and so does `auto` where the library makes no choice. Naming one that
/// does not apply is an InputError. The library's own come first, and hide ours of the same name. A request's
/// schedule comes before them all, and is alone under `auto` or its own name. `fastest` ends with `synthesized`, if
/// there are few ranks.
Field field_of(const Study& study, const std::string& algorithms, Observer* observer = nullptr);

/// Says why an algorithm went over the budget.
std::string too_large_reason(std::string_view algorithm);
[[noreturn]] void refuse_as_all_too_large();

}  // namespace collsim
