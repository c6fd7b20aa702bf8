// The records that a page draws its topology and its animation from. page/src/data.ts describes them.
#pragma once

#include "sim/analysis/recording/recording.h"
#include "sim/report/page/atlas.h"
#include "sim/report/records.h"

namespace collsim {

Json atlas_record(const Atlas& atlas);

/// How busy each way of each bundle was.
Json load_record(const Recording& recording, const ArcGraph& graph, const Atlas& atlas);

/// Of a long run, it holds the first ranks' transfers and the critical path, as far as there is room.
Json film_record(const Recording& recording, const ArcGraph& graph, const Atlas& atlas);

}  // namespace collsim
