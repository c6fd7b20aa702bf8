// Which of an answer's results are worth recording.
#pragma once

#include <vector>

#include "sim/report/page/page.h"
#include "sim/report/records.h"

namespace collsim {

/// At the largest size: the algorithms that win at some size, and then the others, fastest first. None if the answer
/// is not about one collective or one list of transfers.
std::vector<Take> largest_takes(const Json& answer);

/// The same at the largest size whose first two are short enough to watch, if there is one. Of the rest, only the
/// short.
std::vector<Take> takes_to_watch(const Json& answer);

}  // namespace collsim
