// The records that a page draws its topology and its animation from. page/src/data.ts describes them.
#pragma once

#include <span>

#include "sim/analysis/recording/recording.h"
#include "sim/report/page/atlas.h"
#include "sim/report/records.h"

namespace collsim {

/// In microseconds, to a picosecond, which keeps the page short.
double clock_of(Duration time);

Json atlas_record(const Atlas& atlas);

/// For each way of each bundle, the share of `whole` for which its busiest arc was full. `busy` has a time for each
/// arc.
Json use_record(std::span<const Duration> busy, Duration whole, const ArcGraph& graph, const Atlas& atlas);
/// That, and what ran.
Json load_record(const Recording& recording, const ArcGraph& graph, const Atlas& atlas);

/// Of a long run, it holds a sample of the ranks' transfers and the critical path, as far as there is room.
Json film_record(const Recording& recording, const ArcGraph& graph, const Atlas& atlas);

}  // namespace collsim
