// What a reader must know before trusting a sweep's table or page. Only this layer's sources include this.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/analysis/sweep/outcome.h"
#include "sim/report/records.h"

namespace collsim {

/// Whether two designs give one job different values of `field`, though it is not what is varied.
bool differs_by_design(const Json& records, std::string_view field);

/// Whole sentences.
std::vector<std::string> notes_on(const Json& records, std::span<const DesignOutcome> outcomes);

}  // namespace collsim
