#include "sim/report/synthesis.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/table_cells.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

/// How much longer than the bound it takes: 0.01 is 1%.
double gap_of(const Result& result) { return result.bound > Duration{} ? result.time / result.bound - 1 : 0; }

std::string fine_percent(double share) { return fmt::format("{:.2f}%", 100 * std::max(share, 0.0)); }

Json record_of(const KeptSchedule& kept) {
  Json record{{"schedule", kept.description}, {"bytes", json_of(kept.size)}};
  if (kept.time) {
    record["time_us"] = json_of(*kept.time);
  } else {
    record.update({{"busiest_link_over_bound", kept.over_bound}, {"rounding_loss", kept.rounding_loss}});
  }
  if (kept.read_back) record["read_back_us"] = json_of(*kept.read_back);
  return record;
}

std::string sentences_of(const KeptSchedule& kept) {
  const std::string start = fmt::format("The file holds {}, made for {}.", kept.description, readable(kept.size));
  if (kept.time) return fmt::format("{} It takes {:.2f} us.", start, in_microseconds(*kept.time));
  return fmt::format(
      "{} Pipelining is left to the runtime. The busiest link's load is {} over the bound; rounding the shares to a "
      "power of two lost {}.",
      start, fine_percent(kept.over_bound), fine_percent(kept.rounding_loss));
}

std::string read_back_text(const KeptSchedule& kept) {
  if (!kept.read_back) return "";
  return wrapped(fmt::format(
      "`run --schedule` gives it {:.2f} us, as that does not model the runtime's pipeline, and moves each step's data "
      "whole. A .json file keeps the pipeline.",
      in_microseconds(*kept.read_back)));
}

std::string text_of(const Topology& topology, const Synthesis& synthesis) {
  TextTable table{{Align::right, Align::right, Align::right, Align::right, Align::right, Align::left}};
  table.add_row({"size", "time (us)", "algbw (GB/s)", "bound (us)", "gap", "schedule"});
  std::vector<Result> results;
  for (const auto& [result, schedule] : synthesis.results) {
    results.push_back(result);
    table.add_row({readable(result.size), microseconds_cell(result.time), rate_cell(result.algorithm_bandwidth),
                   microseconds_cell(result.bound), fine_percent(gap_of(result)), schedule});
  }
  const Result& largest = *std::ranges::max_element(results, {}, &Result::size);
  std::string text = preamble(topology, results) + '\n' + table.text() + '\n';
  text += wrapped(fmt::format("{} verified. At {}, the bound is that {}.",
                              results.size() == 1 ? "The schedule is" : "Every schedule is", readable(largest.size),
                              largest.bound_reason));
  if (largest.likely)
    text += wrapped(fmt::format("The gap includes {}'s costs; --library ideal leaves them out.", largest.library));
  return synthesis.kept ? text + wrapped(sentences_of(*synthesis.kept)) + read_back_text(*synthesis.kept) : text;
}

}  // namespace

std::string report_synthesis(const Topology& topology, const Synthesis& synthesis, Format format) {
  if (format == Format::table) return text_of(topology, synthesis);
  Json records = Json::array();
  for (const auto& [result, schedule] : synthesis.results) {
    records.emplace_back(record_of(result))
        .update({{"gap", gap_of(result)}, {"schedule", schedule}, {"verified", true}});
  }
  if (format == Format::csv) return csv_document(records);
  Json more = Json::object();
  if (synthesis.kept) more["file"] = record_of(*synthesis.kept);
  return results_document(topology, records, more);
}

}  // namespace collsim
