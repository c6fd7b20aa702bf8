#include "sim/report/failures.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/table_cells.h"
#include "sim/report/text_table.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

constexpr std::size_t most_rows = 12;
constexpr std::size_t most_stranding_rows = 5;
/// A row holds failures of one kind whose times are this near its worst.
constexpr double width_of_a_row = 0.02;
constexpr double least_slowdown_shown = 1.001;

double slowdown(Duration time, const Result& healthy) { return healthy.time > Duration{} ? time / healthy.time : 1; }

/// "nic", or "nic-switch link".
std::string kind_of(const Failure& failure, const Topology& topology) {
  const DeviceKind kind = topology.devices[failure.device].kind;
  if (!failure.other_end) return std::string{name_of(device_kinds, kind)};
  const DeviceKind other = topology.devices[*failure.other_end].kind;
  return fmt::format("{}-{} link", name_of(device_kinds, std::min(kind, other)),
                     name_of(device_kinds, std::max(kind, other)));
}

/// Failures that are alike, under the worst of them.
struct Row {
  const Consequence* worst = nullptr;
  int count = 0;
};

template <typename AreAlike>
std::vector<Row> rows_of(std::span<const Consequence> all, const Topology& topology, const AreAlike& are_alike) {
  std::vector<Row> rows;
  for (const Consequence& one : all) {
    const auto row = std::ranges::find_if(rows, [&](const Row& known) {
      return are_alike(known.worst->aftermath, one.aftermath) &&
             kind_of(known.worst->failure, topology) == kind_of(one.failure, topology);
    });
    ++(row != rows.end() ? *row : rows.emplace_back(Row{&one})).count;
  }
  return rows;
}

/// Drops the rows past `most`, and says how many failures they held.
std::string cut_short(std::vector<Row>& rows, std::size_t most) {
  int count = 0;
  for (; rows.size() > most; rows.pop_back()) count += rows.back().count;
  return count > 0 ? fmt::format("and {} more\n", count) : "";
}

std::string change(Duration time, const Result& healthy) {
  const double percentage = 100 * (slowdown(time, healthy) - 1);
  return fmt::format("{:+.1f}%", std::abs(percentage) < 0.05 ? 0 : percentage);
}

bool is_harmless(const Aftermath& aftermath, const Result& healthy) {
  return aftermath.rerouted &&
         slowdown(std::max(aftermath.result->time, *aftermath.rerouted), healthy) < least_slowdown_shown;
}

std::string answer_of(const Topology& topology, const FaultRanking& ranking) {
  const Result& healthy = ranking.healthy;
  const auto total = std::ssize(ranking.survived) + std::ssize(ranking.stranding);
  std::string text;
  if (!ranking.stranding.empty())
    text = fmt::format("{} of {} would stop the collective. ", ranking.stranding.size(), counted(total, "failure"));
  if (!ranking.survived.empty()) {
    const Consequence& worst = ranking.survived.front();
    const Duration time = worst.aftermath.result->time;
    const std::string among = ranking.stranding.empty() ? counted(total, "failure") : "the rest";
    text += slowdown(time, healthy) < least_slowdown_shown
                ? fmt::format("None of {} slows it, once the algorithm is chosen again. ", among)
                : fmt::format("The worst of {} is {}: {} us, {}. ", among, name_of(worst.failure, topology),
                              microseconds_cell(time), change(time, healthy));
  }
  return wrapped(fmt::format("{}With no failure, {} takes {} us by {}.", text, readable(healthy.size),
                             microseconds_cell(healthy.time), healthy.algorithm));
}

std::string slowdowns_of(const Topology& topology, const FaultRanking& ranking) {
  const Result& healthy = ranking.healthy;
  std::vector<Consequence> harmful = ranking.survived;
  const auto harmless = std::erase_if(harmful, [&](const auto& one) { return is_harmless(one.aftermath, healthy); });
  std::vector<Row> rows = rows_of(harmful, topology, [](const Aftermath& worst, const Aftermath& other) {
    return worst.result->algorithm == other.result->algorithm &&
           worst.result->time <= other.result->time * (1 + width_of_a_row);
  });
  std::string rest = cut_short(rows, most_rows);
  if (harmless > 0)
    rest += fmt::format("{} would cost under 0.1%.\n", counted(static_cast<std::int64_t>(harmless), "failure"));
  if (rows.empty()) return rest.empty() ? "" : '\n' + rest;

  TextTable table{{Align::left, Align::right, Align::right, Align::right, Align::left, Align::right}};
  table.add_row({"failure", "alike", "time (us)", "change", "algorithm", "rerouted"});
  for (const auto& [worst, count] : rows) {
    const Result& result = *worst->aftermath.result;
    const std::optional<Duration> rerouted = worst->aftermath.rerouted;
    table.add_row({name_of(worst->failure, topology), std::to_string(count), microseconds_cell(result.time),
                   change(result.time, healthy), result.algorithm, rerouted ? change(*rerouted, healthy) : "stops"});
  }
  return '\n' + table.text() + rest;
}

std::string stranding_of(const Topology& topology, const FaultRanking& ranking) {
  std::vector<Row> rows = rows_of(ranking.stranding, topology, [](const Aftermath& a, const Aftermath& b) {
    return a.stranded.size() == b.stranded.size();
  });
  if (rows.empty()) return "";
  const std::string rest = cut_short(rows, most_stranding_rows);
  TextTable table{{Align::left, Align::right, Align::left}};
  table.add_row({"failure", "alike", "stops it"});
  for (const auto& [worst, count] : rows) {
    const Aftermath& aftermath = worst->aftermath;
    table.add_row({name_of(worst->failure, topology), std::to_string(count),
                   aftermath.stranded.empty() ? aftermath.obstacle
                                              : "strands " + counted(std::ssize(aftermath.stranded), "rank")});
  }
  return '\n' + table.text() + rest;
}

std::string text_of(const Topology& topology, std::span<const FaultRanking> rankings) {
  std::string text;
  std::vector<Result> healthy;
  std::int64_t borrowed = 0;
  for (const FaultRanking& ranking : rankings) {
    healthy.push_back(ranking.healthy);
    text += '\n' + answer_of(topology, ranking) + stranding_of(topology, ranking) + slowdowns_of(topology, ranking);
    borrowed += std::ranges::count_if(ranking.survived, [](const auto& one) { return one.borrowed_from.has_value(); });
  }
  std::string notes =
      "A row shows the worst of those alike; --format csv lists all. The time is with the algorithm chosen again, and "
      "`rerouted` is the change if the healthy schedule is kept.";
  if (borrowed > 0) notes += fmt::format(" {} took the times of one like them; --exact simulates each.", borrowed);
  return preamble(topology, healthy) + text + '\n' + wrapped(notes);
}

/// JSON names the ends apart. A CSV cell holds what `--cut` takes.
Json failed_part(const Failure& failure, const Topology& topology, Format format) {
  if (format == Format::csv) return name_of(failure, topology);
  const std::string& name = topology.devices[failure.device].name;
  return failure.other_end ? Json{{"from", name}, {"to", topology.devices[*failure.other_end].name}}
                           : Json{{"device", name}};
}

Json failure_record(const Failure& failure, const Topology& topology, Format format) {
  return {{"failed", failed_part(failure, topology, format)},
          {"kind", kind_of(failure, topology)},
          {"cables", failure.spares_cables ? 1 : failure.cables}};
}

Json survivor_record(const Consequence& one, const Result& healthy, const Topology& topology, Format format) {
  const Aftermath& aftermath = one.aftermath;
  Json record = failure_record(one.failure, topology, format);
  record.update(record_of(*aftermath.result));
  record.update({{"rerouted_us", aftermath.rerouted ? json_of(*aftermath.rerouted) : Json{}},
                 {"healthy_us", json_of(healthy.time)},
                 {"slowdown", slowdown(aftermath.result->time, healthy)},
                 {"borrowed_from", one.borrowed_from ? failed_part(*one.borrowed_from, topology, format) : Json{}}});
  return record;
}

std::string json_text(const Topology& topology, std::span<const FaultRanking> rankings) {
  Json results = Json::array();
  Json more{{"stranding", Json::array()}, {"healthy", Json::array()}};
  std::set<std::string> listed;
  for (const FaultRanking& ranking : rankings) {
    more["healthy"].push_back(record_of(ranking.healthy));
    for (const Consequence& one : ranking.survived) {
      results.emplace_back(survivor_record(one, ranking.healthy, topology, Format::json))["option"] =
          option_for(one.failure, topology);
    }
    for (const Consequence& one : ranking.stranding) {
      const std::string option = option_for(one.failure, topology);
      if (!listed.insert(option).second) continue;
      more["stranding"]
          .emplace_back(failure_record(one.failure, topology, Format::json))
          .update({{"ranks", one.aftermath.stranded}, {"reason", one.aftermath.obstacle}, {"option", option}});
    }
  }
  return results_document(topology, results, more);
}

/// Failures that stop the collective come first, with no times.
std::string csv_text(const Topology& topology, std::span<const FaultRanking> rankings) {
  const Result& first = rankings.front().healthy;
  Json blank = survivor_record({.aftermath = {first}}, first, topology, Format::csv);
  blank.update({{"stranded_ranks", 0}, {"reason", ""}});
  for (Json& cell : blank) cell = "";

  Json records = Json::array();
  const auto add = [&](const Json& cells) {
    Json& record = records.emplace_back(blank);
    for (const auto& cell : cells.items()) {
      if (!cell.value().is_null()) record[cell.key()] = cell.value();
    }
  };
  for (const FaultRanking& ranking : rankings) {
    for (const Consequence& one : ranking.stranding) {
      add(failure_record(one.failure, topology, Format::csv));
      records.back().update({{"bytes", json_of(ranking.healthy.size)},
                             {"stranded_ranks", one.aftermath.stranded.size()},
                             {"reason", one.aftermath.obstacle}});
    }
    for (const Consequence& one : ranking.survived) add(survivor_record(one, ranking.healthy, topology, Format::csv));
  }
  return csv_document(records);
}

}  // namespace

std::string report_failures(const Topology& topology, std::span<const FaultRanking> rankings, Format format) {
  if (format == Format::table) return text_of(topology, rankings);
  return format == Format::csv ? csv_text(topology, rankings) : json_text(topology, rankings);
}

}  // namespace collsim
