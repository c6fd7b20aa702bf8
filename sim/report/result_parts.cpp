#include "sim/report/result_parts.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sim/core/escaping.h"
#include "sim/report/text_table.h"
#include "sim/report/topology_report.h"
#include "sim/topology/kinds.h"

namespace collsim {

double share_of_bound(const Result& result) { return result.time > Duration{} ? result.bound / result.time : 1; }

Json record_of(const Result& result) {
  Json record{{"collective", result.collective},
              {"bytes", json_of(result.size)},
              {"algorithm", result.algorithm},
              {"channels", result.channels},
              {"time_us", json_of(result.time)},
              {"algbw_GBps", json_of(result.algorithm_bandwidth)},
              {"busbw_GBps", json_of(result.bus_bandwidth)},
              {"bound_us", json_of(result.bound)},
              {"transfers", result.transfers},
              {"ranks", result.ranks},
              {"groups", result.groups},
              {"chunks", result.chunks},
              {"shortcuts", result.shortcuts},
              {"library", result.library}};
  if (result.likely) {
    record.update({{"protocol", result.protocol},
                   {"librarys_own", result.is_librarys},
                   {"librarys_choice", result.is_chosen},
                   {"likely_low_us", json_of(result.likely->low)},
                   {"likely_high_us", json_of(result.likely->high)},
                   {"unmeasured", result.likely->unmeasured}});
  }
  if (const std::optional<Spread>& spread = result.spread) {
    record.update({{"trials", spread->trials},
                   {"median_us", json_of(result.time)},
                   {"p99_us", json_of(spread->p99)},
                   {"min_us", json_of(spread->least)},
                   {"max_us", json_of(spread->most)},
                   {"stdev_us", json_of(spread->deviation)}});
  }
  return record;
}

std::string results_document(const Topology& topology, const Json& records, const Json& more) {
  const auto working = std::ranges::count(std::span{topology.devices}.first(topology.rank_count), false, &Device::cut);
  Json body{{"topology", {{"name", topology.name}, {"ranks", working}}}, {"results", records}};
  body.update(more);
  return json_document(body);
}

std::string preamble(const Topology& topology, std::span<const Result> results) {
  const Result& first = results.front();
  std::string text =
      fmt::format("# {} on {}: {}{}, library {}, {} routing{}\n", first.collective, on_one_line(topology.name),
                  counted(first.ranks, "rank"), first.groups > 1 ? " in " + counted(first.groups, "group") : "",
                  first.library, name_of(routings, topology.routing),
                  is_traffic(first) || first.likely ? "" : ", " + counted(first.channels, "channel"));
  text += fault_comments(topology);

  if (first.spread) text += fmt::format("# each time is the median of {} trials\n", first.spread->trials);

  std::set<std::string> shortcuts;
  for (const Result& result : results) shortcuts.insert(result.shortcuts.begin(), result.shortcuts.end());
  if (!shortcuts.empty()) text += fmt::format("# shortcuts: {}; --exact takes none\n", fmt::join(shortcuts, ", "));

  std::set<std::string> unmeasured;
  for (const Result& result : results) {
    if (result.likely && !result.likely->unmeasured.empty()) unmeasured.insert(result.likely->unmeasured);
  }
  for (const std::string& what : unmeasured) text += fmt::format("# no measurement backs the times for {}\n", what);
  return text;
}

}  // namespace collsim
