// Which of an answer's results are worth recording.
#pragma once

#include <optional>
#include <vector>

#include "sim/report/page/take.h"
#include "sim/report/records.h"

namespace collsim {

/// Of a sweep's results for the largest size or the first job: the cheapest that meets the targets, or else the
/// fastest. Gives its place. None if the answer is no sweep's, or no design works.
std::optional<std::size_t> leading_result(const Json& answer);

/// Of a sweep, these take the leading design, and of several logs, the first with the most nodes.
///
/// At the largest size: the algorithms that win at some size, and then the others, fastest first. None if the answer
/// is not about one collective or one list of transfers.
std::vector<Take> largest_takes(const Json& answer);

/// The same at the largest size whose first two are short enough to watch, if there is one. Of the rest, only the
/// short.
std::vector<Take> takes_to_watch(const Json& answer);

}  // namespace collsim
