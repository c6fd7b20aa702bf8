#include "sim/report/comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "sim/analysis/score.h"
#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

/// The cells of a table's column, from its heading down.
using Column = std::vector<std::string>;

constexpr std::size_t column_gap = 2;

Json records_of(const Comparison& comparison, const std::vector<Score>& scores) {
  Json records = Json::array();
  for (const std::vector<Result>& field : comparison.by_size) {
    for (const Result& result : field) {
      Json& record = records.emplace_back(record_of(result));
      record["winner"] = &result == &fastest_of(field);
      const auto score = std::ranges::find(scores, result.algorithm, &Score::algorithm);
      if (score != scores.end()) record["score_GBps"] = json_of(score->mean_bandwidth);
    }
  }
  return records;
}

Json verdicts_of(const Comparison& comparison, const std::vector<Score>& scores) {
  Json verdicts{{"winners", Json::array()}, {"left_out", Json::array()}};
  for (const Win& win : winners_of(comparison)) {
    verdicts["winners"].push_back(
        {{"algorithm", win.algorithm}, {"from_bytes", json_of(win.from)}, {"to_bytes", json_of(win.to)}});
    if (win.crossing) verdicts["winners"].back()["crossing_bytes"] = std::llround(win.crossing->value());
  }
  for (const auto& [chosen, better] : misses_of(comparison)) {
    verdicts["misses"].push_back({{"chosen", chosen},
                                  {"algorithm", better.algorithm},
                                  {"from_bytes", json_of(better.from)},
                                  {"to_bytes", json_of(better.to)},
                                  {"speedup", better.lead}});
  }
  for (const LeftOut& entry : comparison.left_out) {
    verdicts["left_out"].push_back({{"algorithm", entry.algorithm}, {"reason", entry.reason}});
  }
  for (const Score& score : scores) {
    verdicts["scores"].push_back({{"algorithm", score.algorithm}, {"score_GBps", json_of(score.mean_bandwidth)}});
  }
  return verdicts;
}

/// A long name takes two lines, broken at its last dash. Cells end in a place for the winner's mark.
Column times_of(const Comparison& comparison, std::size_t entry) {
  constexpr std::size_t longest_unbroken = 9;
  const std::string& name = comparison.by_size.front()[entry].algorithm;
  const std::size_t second_line = name.size() > longest_unbroken ? name.rfind('-') + 1 : 0;
  Column column{name.substr(0, second_line) + ' ', name.substr(second_line) + ' '};
  for (const std::vector<Result>& field : comparison.by_size) {
    const double time = in_microseconds(field[entry].time);
    column.push_back(fmt::format("{}{:.{}f}{}", field[entry].is_chosen ? ">" : "", time, time < 1000 ? 2 : 0,
                                 &field[entry] == &fastest_of(field) ? '*' : ' '));
  }
  return column;
}

/// The library's own, the winners in the order of their sizes, then the others, so that the first panel holds the
/// answer.
std::vector<Column> columns_of(const Comparison& comparison, const std::vector<Win>& wins) {
  const std::vector<Result>& field = comparison.by_size.front();
  std::vector<std::size_t> entries(field.size());
  std::iota(entries.begin(), entries.end(), 0);
  std::ranges::stable_sort(entries, {}, [&](std::size_t entry) {
    return std::pair{!field[entry].is_librarys, std::ranges::find(wins, field[entry].algorithm, &Win::algorithm)};
  });
  std::vector<Column> columns;
  columns.reserve(entries.size());
  for (const std::size_t entry : entries) columns.push_back(times_of(comparison, entry));
  return columns;
}

std::size_t width_of(const Column& column) { return std::ranges::max(column, {}, &std::string::size).size(); }

std::string panel(const Column& sizes, std::span<const Column> columns) {
  TextTable table{std::vector(1 + columns.size(), Align::right)};
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    std::vector<std::string> cells{sizes[row]};
    for (const Column& column : columns) cells.push_back(column[row]);
    table.add_row(std::move(cells));
  }
  const std::string text = table.text();
  return text.starts_with('\n') ? text : '\n' + text;  // With no long name, the first line is already empty.
}

/// As many panels, one under another, as it takes to fit a terminal.
std::string table_of(const Comparison& comparison, const std::vector<Win>& wins) {
  Column sizes{"", "size"};
  for (const std::vector<Result>& field : comparison.by_size) sizes.push_back(readable(field.front().size));
  const std::vector<Column> columns = columns_of(comparison, wins);

  const std::vector<Result>& first = comparison.by_size.front();
  const bool shows_choice = std::ranges::any_of(first, &Result::is_librarys);
  std::string text = fmt::format("# time in us; * marks the fastest{}\n",
                                 shows_choice ? fmt::format(", and > what {} picks", first.front().library) : "");
  for (std::span rest{columns}; !rest.empty();) {
    std::size_t count = 0;
    for (std::size_t width = width_of(sizes); count < rest.size(); ++count) {
      width += column_gap + width_of(rest[count]);
      if (count > 0 && width > terminal_width) break;
    }
    text += panel(sizes, rest.first(count));
    rest = rest.subspan(count);
  }
  return text;
}

std::string sizes_of(const Win& win) {
  if (win.from == win.to) return fmt::format("at {}", readable(win.from));
  return fmt::format("from {} to {}", readable(win.from), readable(win.to));
}

std::string sentence_of(const Win& win) {
  const bool is_one_size = win.from == win.to;
  const std::string sizes = sizes_of(win);
  if (win.lead < 1.005) return fmt::format("{} is fastest {}.", win.algorithm, sizes);
  return fmt::format("{} wins {}, by {}{:.2f}x.", win.algorithm, sizes, is_one_size ? "" : "up to ", win.lead);
}

/// To two digits in its unit.
std::string roughly(Bytes size) {
  const double unit = std::pow(1024, std::floor(std::log2(size.value()) / 10));
  const double step = unit * std::pow(10, std::floor(std::log10(size.value() / unit)) - 1);
  return readable(Bytes{std::round(size.value() / step) * step});
}

std::string sentence_of(const Miss& miss, const std::string& library) {
  return fmt::format("{} picks {} {}, where its own {} is {}{:.2f}x as fast.", library, miss.chosen,
                     sizes_of(miss.better), miss.better.algorithm, miss.better.from == miss.better.to ? "" : "up to ",
                     miss.better.lead);
}

std::string ranking_of(const std::vector<Score>& scores) {
  TextTable table{{Align::right, Align::left, Align::right}};
  for (std::size_t place = 0; place < scores.size(); ++place) {
    table.add_row({fmt::format("{:>3}.", place + 1), scores[place].algorithm,
                   fmt::format("{:.2f} GB/s", in_gigabytes_per_second(scores[place].mean_bandwidth))});
  }
  return "\nScore, the mean algbw over these sizes:\n" + table.text();
}

std::string text_of(const Topology& topology, const Comparison& comparison, const std::vector<Score>& scores) {
  std::vector<Result> results;
  for (const std::vector<Result>& field : comparison.by_size) results.insert(results.end(), field.begin(), field.end());
  const std::vector<Win> wins = winners_of(comparison);

  std::string text = preamble(topology, results) + table_of(comparison, wins) + '\n';
  for (const Win& win : wins) text += wrapped(sentence_of(win));
  for (std::size_t place = 1; place < wins.size(); ++place) {
    if (!wins[place].crossing) continue;
    text += wrapped(fmt::format("{} overtakes {} near {}.", wins[place].algorithm, wins[place - 1].algorithm,
                                roughly(*wins[place].crossing)));
  }
  for (const Miss& miss : misses_of(comparison)) text += wrapped(sentence_of(miss, results.front().library));
  if (!comparison.left_out.empty()) text += '\n';
  for (const LeftOut& entry : comparison.left_out) {
    text += wrapped(fmt::format("{} is left out: {}.", entry.algorithm, entry.reason));
  }
  return scores.empty() ? text : text + ranking_of(scores);
}

}  // namespace

std::string report_comparison(const Topology& topology, const Comparison& comparison, bool scored, Format format) {
  const std::vector<Score> scores = scored ? scores_of(comparison) : std::vector<Score>{};
  if (format == Format::table) return text_of(topology, comparison, scores);
  const Json records = records_of(comparison, scores);
  return format == Format::csv ? csv_document(records)
                               : results_document(topology, records, verdicts_of(comparison, scores));
}

}  // namespace collsim
