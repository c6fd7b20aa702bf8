#include "sim/report/results.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <vector>

#include <fmt/core.h>

#include "sim/report/records.h"
#include "sim/report/text_table.h"
#include "sim/report/topology_report.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

/// What a table shows the column for. JSON and CSV always have every column.
enum class InTable : std::uint8_t { never, collectives, traffic, always };

struct Column {
  std::string_view key;
  Json (*value)(const Result&);
  InTable in_table = InTable::never;
  std::string_view heading;
  std::string_view unit;
};

Json json_of(Bytes size) {
  const bool whole = size.value() == std::floor(size.value()) && size.value() < 0x1p63;
  return whole ? Json(static_cast<std::int64_t>(size.value())) : Json(size.value());
}

Json json_of(Bandwidth rate) { return in_gigabytes_per_second(rate); }
Json json_of(Duration time) { return in_microseconds(time); }
Json json_of(const auto& plain) { return plain; }

template <auto member>
Json field(const Result& result) {
  return json_of(result.*member);
}

constexpr std::array columns{
    Column{"collective", field<&Result::collective>},
    Column{"bytes", field<&Result::size>, InTable::always, "size", "(B)"},
    Column{"algorithm", field<&Result::algorithm>, InTable::collectives, "algorithm"},
    Column{"channels", field<&Result::channels>},
    Column{"time_us", field<&Result::time>, InTable::always, "time", "(us)"},
    Column{"algbw_GBps", field<&Result::algorithm_bandwidth>, InTable::always, "algbw", "(GB/s)"},
    Column{"busbw_GBps", field<&Result::bus_bandwidth>, InTable::collectives, "busbw", "(GB/s)"},
    Column{"transfers", field<&Result::transfers>, InTable::traffic, "transfers"},
};

bool is_traffic(const Result& result) { return result.collective == "traffic"; }

Json records_of(std::span<const Result> results) {
  Json records = Json::array();
  for (const Result& result : results) {
    Json& record = records.emplace_back();
    for (const Column& column : columns) record[std::string{column.key}] = column.value(result);
  }
  return records;
}

std::string table_cell(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:.2f}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string table_preamble(const Topology& topology, const Result& first) {
  std::string text = fmt::format("# {} on {}: {}, library ideal, {} routing{}\n", first.collective, topology.name,
                                 counted(first.ranks, "rank"), name_of(routings, topology.routing),
                                 is_traffic(first) ? "" : ", " + counted(first.channels, "channel"));
  for (const std::string& line : describe_faults(summarise(topology))) text += fmt::format("# {}\n", line);
  return text + "#\n";
}

/// As in nccl-tests, every line but the results starts with `#`.
std::string table_of(std::span<const Result> results) {
  const InTable kind = is_traffic(results.front()) ? InTable::traffic : InTable::collectives;
  std::vector<Column> shown;
  std::ranges::copy_if(columns, std::back_inserter(shown), [&](const Column& column) {
    return column.in_table == InTable::always || column.in_table == kind;
  });

  TextTable table{std::vector(1 + shown.size(), Align::right)};
  const auto add_row = [&](const char* margin, const auto& cell_of) {
    std::vector<std::string> cells{margin};
    for (const Column& column : shown) cells.push_back(fmt::format("{:>10}", cell_of(column)));
    table.add_row(std::move(cells));
  };
  add_row("#", [](const Column& column) { return column.heading; });
  add_row("#", [](const Column& column) { return column.unit; });
  for (const Result& result : results) {
    add_row("", [&](const Column& column) { return table_cell(column.value(result)); });
  }
  return table.text();
}

}  // namespace

std::string report_results(const Topology& topology, std::span<const Result> results, Format format) {
  if (format == Format::table) return table_preamble(topology, results.front()) + table_of(results);
  if (format == Format::csv) return csv_document(records_of(results));
  return json_document(
      {{"topology", {{"name", topology.name}, {"ranks", results.front().ranks}}}, {"results", records_of(results)}});
}

}  // namespace collsim
