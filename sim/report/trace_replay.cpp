#include "sim/report/trace_replay.h"

#include <fmt/core.h>

#include "sim/report/result_parts.h"
#include "sim/report/table_cells.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

std::string table_of(const Trace& trace, const TraceResult& replayed) {
  const Duration whole = replayed.result.time;
  TextTable table{{Align::left, Align::right, Align::right}};
  table.add_row({"#", "time (us)", "(%)"});
  const auto add_row = [&](const char* name, Duration time) {
    table.add_row(
        {name, microseconds_cell(time), whole > Duration{} ? fmt::format("{:.1f}", 100 * (time / whole)) : "-"});
  };
  add_row("replayed", whole);
  add_row("  compute", replayed.compute);
  add_row("  exposed communication", replayed.exposed);
  add_row("  idle", replayed.idle);
  add_row("lower bound", replayed.result.bound);
  if (trace.recorded) add_row("as recorded", *trace.recorded);
  return table.text();
}

}  // namespace

std::string report_trace(const Topology& topology, const Trace& trace, const TraceResult& replayed, Format format) {
  const Result& result = replayed.result;
  if (format == Format::table) {
    return fmt::format("{}# {} trace with {}{}\n#\n{}", preamble(topology, {&result, 1}), trace.format,
                       counted(result.transfers, "call"), trace.one_stands_for_all ? "; one rank stands for all" : "",
                       table_of(trace, replayed));
  }
  Json record = record_of(result);
  record.update({{"trace", trace.format},
                 {"one_rank_stands_for_all", trace.one_stands_for_all},
                 {"compute_us", json_of(replayed.compute)},
                 {"exposed_communication_us", json_of(replayed.exposed)},
                 {"idle_us", json_of(replayed.idle)}});
  if (trace.recorded) record["recorded_us"] = json_of(*trace.recorded);
  const Json records = Json::array({record});
  return format == Format::csv ? csv_document(records) : results_document(topology, records, {{"notes", trace.notes}});
}

}  // namespace collsim
