// Makes a program of a timetable.
#pragma once

#include "sim/schedule/program.h"
#include "sim/synthesis/timetable.h"

namespace collsim::synthesis {

/// Cuts the data into `chunks`, each of which follows the timetable a step after the one before. All that crosses a
/// hop in a step is one transfer, so every tree gets its share of a link, and latency is paid once for all of them.
///
/// Flows that share a link get equal rates, however large they are. If the program `evens_flows`, it cuts the large
/// transfers on such links into several, which then end when the small ones do.
Program staggered(const Hops& hops, Timetable timetable, int chunks, bool evens_flows);

}  // namespace collsim::synthesis
