#include "sim/report/results.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <vector>

#include <fmt/core.h>

#include "sim/report/result_parts.h"
#include "sim/report/table_cells.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

enum class ShownFor : std::uint8_t { collectives, libraries, traffic, trials, all };

struct Column {
  std::string_view heading;
  std::string_view unit;
  ShownFor shown_for = ShownFor::all;
  std::string (*cell)(const Result&);
};

std::string likely_range(const Result& result) {
  const auto change = [&](Duration end) { return 100 * (end / result.time - 1); };
  return result.time > Duration{}
             ? fmt::format("{:+.0f}..{:+.0f}", change(result.likely->low), change(result.likely->high))
             : "-";
}

constexpr auto columns = std::to_array<Column>({
    {"size", "(B)", ShownFor::all, [](const Result& result) { return json_of(result.size).dump(); }},
    {"algorithm", "", ShownFor::collectives, [](const Result& result) { return result.algorithm; }},
    {"protocol", "", ShownFor::libraries,
     [](const Result& result) { return result.protocol.empty() ? "-" : result.protocol; }},
    {"channels", "", ShownFor::libraries, [](const Result& result) { return std::to_string(result.channels); }},
    {"time", "(us)", ShownFor::all, [](const Result& result) { return microseconds_cell(result.time); }},
    {"p99", "(us)", ShownFor::trials, [](const Result& result) { return microseconds_cell(result.spread->p99); }},
    {"stdev", "(us)", ShownFor::trials,
     [](const Result& result) { return microseconds_cell(result.spread->deviation); }},
    {"likely", "(%)", ShownFor::libraries, likely_range},
    {"algbw", "(GB/s)", ShownFor::all, [](const Result& result) { return rate_cell(result.algorithm_bandwidth); }},
    {"busbw", "(GB/s)", ShownFor::collectives, [](const Result& result) { return rate_cell(result.bus_bandwidth); }},
    {"transfers", "", ShownFor::traffic, [](const Result& result) { return std::to_string(result.transfers); }},
    {"of bound", "(%)", ShownFor::all,
     [](const Result& result) { return fmt::format("{:.1f}", 100 * share_of_bound(result)); }},
});

/// As in nccl-tests, every line but the results starts with `#`.
std::string table_of(std::span<const Result> results) {
  const ShownFor kind = is_traffic(results.front()) ? ShownFor::traffic : ShownFor::collectives;
  std::vector<Column> shown;
  std::ranges::copy_if(columns, std::back_inserter(shown), [&](const Column& column) {
    return column.shown_for == ShownFor::all || column.shown_for == kind ||
           (column.shown_for == ShownFor::libraries && results.front().likely) ||
           (column.shown_for == ShownFor::trials && results.front().spread);
  });

  const int width = results.front().likely ? 0 : 10;  // With a library's columns, there is no room to spare.
  TextTable table{std::vector(1 + shown.size(), Align::right)};
  const auto add_row = [&](const char* margin, const auto& cell_of) {
    std::vector<std::string> cells{margin};
    for (const Column& column : shown) cells.push_back(fmt::format("{:>{}}", cell_of(column), width));
    table.add_row(std::move(cells));
  };
  add_row("#", [](const Column& column) { return column.heading; });
  add_row("#", [](const Column& column) { return column.unit; });
  for (const Result& result : results) add_row("", [&](const Column& column) { return column.cell(result); });
  return table.text();
}

}  // namespace

std::string report_results(const Topology& topology, std::span<const Result> results, Format format) {
  if (format == Format::table) return preamble(topology, results) + "#\n" + table_of(results);
  Json records = Json::array();
  for (const Result& result : results) records.push_back(record_of(result));
  return format == Format::csv ? csv_document(records) : results_document(topology, records);
}

}  // namespace collsim
