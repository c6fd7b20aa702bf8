// What every report of results has in common. Only this layer's sources include this.
#pragma once

#include <span>
#include <string>

#include "sim/analysis/result.h"
#include "sim/report/records.h"
#include "sim/topology/topology.h"

namespace collsim {

inline bool is_traffic(const Result& result) { return result.collective == "traffic"; }

/// The bound over the time.
double share_of_bound(const Result& result);

Json record_of(const Result& result);

/// A JSON document with the topology, then `records` as its results, then the members of `more`.
std::string results_document(const Topology& topology, const Json& records, const Json& more = Json::object());

/// Lines that start with `#`: what ran on what, what is broken, and which shortcuts were taken.
std::string preamble(const Topology& topology, std::span<const Result> results);

}  // namespace collsim
