#include "sim/report/steps.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "sim/analysis/recording/contents.h"
#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

constexpr std::size_t most_steps_printed = 64;
constexpr int most_columns_printed = 12;
constexpr std::size_t most_pairs_named = 8;

using Arrivals = std::vector<const Recording::Transfer*>;
using Pairs = std::set<std::pair<Rank, Rank>>;

/// Words for the patterns that textbook algorithms make among all the ranks; empty for any other.
std::string pattern_of(const Pairs& pairs, const std::vector<Rank>& ranks) {
  const auto count = std::ssize(ranks);
  const auto place = [&](Rank rank) { return std::ranges::lower_bound(ranks, rank) - ranks.begin(); };
  std::set<std::int64_t> offsets;
  std::set<std::int64_t> flips;
  for (const auto& [from, to] : pairs) {
    offsets.insert((place(to) - place(from) + count) % count);
    flips.insert(place(to) ^ place(from));
  }
  if (count < 3) return "";
  if (std::ssize(pairs) == count * (count - 1)) return "every rank sends to every other";
  if (std::ssize(pairs) != count) return "";
  if (flips.size() == 1 && std::has_single_bit(static_cast<std::uint64_t>(*flips.begin())))
    return fmt::format("ranks {} apart swap", fmt::group_digits(*flips.begin()));
  if (offsets.size() > 1) return "";
  const std::int64_t offset = *offsets.begin();
  if (offset == 1) return "each rank sends to the next";
  return offset == count - 1 ? "each rank sends to the one before"
                             : fmt::format("each rank sends to the one {} ahead", fmt::group_digits(offset));
}

std::string who_sends(const Pairs& pairs, const std::vector<Rank>& ranks) {
  if (std::string pattern = pattern_of(pairs, ranks); !pattern.empty()) return pattern;
  std::vector<std::string> named;
  for (auto pair = pairs.begin(); pair != pairs.end() && named.size() < most_pairs_named; ++pair)
    named.push_back(fmt::format("{}→{}", pair->first, pair->second));
  return fmt::format(
      "{}{}", fmt::join(named, ", "),
      pairs.size() > named.size() ? fmt::format(" and {} more", fmt::group_digits(pairs.size() - named.size())) : "");
}

std::string ways_of(const Arrivals& arrivals, const std::vector<Rank>& ranks) {
  Pairs pairs;
  for (const Recording::Transfer* transfer : arrivals) {
    if (transfer->from != transfer->to) pairs.emplace(transfer->from, transfer->to);
  }
  const bool uses_switches = std::ranges::any_of(arrivals, &Recording::Transfer::in_switches);
  if (pairs.empty()) return uses_switches ? "in the switches" : "inside the ranks";
  return (uses_switches ? "in the switches, and " : "") + who_sends(pairs, ranks);
}

std::string caption_of(const Arrivals& arrivals, const std::vector<Rank>& ranks) {
  const auto count = std::ssize(arrivals);
  const auto added = std::ranges::count_if(arrivals, &Recording::Transfer::adds);
  const auto [least, most] = std::ranges::minmax(arrivals, {}, &Recording::Transfer::size);
  const std::string size = readable(most->size);
  std::string fate = count == 1 ? "is" : "are";
  fate += added == 0 ? " copied" : " added";
  if (added > 0 && added < count) fate = fmt::format("arrive, and {} of them are added", fmt::group_digits(added));
  return fmt::format("{} transfer{} of {}{} {}: {}.", fmt::group_digits(count), count == 1 ? "" : "s",
                     readable(least->size) == size ? "" : "up to ", size, fate, ways_of(arrivals, ranks));
}

/// Such as "0-2,5".
std::string ranks_in(Contents::Value value, const std::vector<Rank>& ranks) {
  std::vector<std::pair<Rank, Rank>> runs;
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    if ((value.rows >> row & 1U) == 0) continue;
    if (runs.empty() || runs.back().second + 1 != ranks[row]) runs.emplace_back(ranks[row], ranks[row]);
    runs.back().second = ranks[row];
  }
  std::vector<std::string> words;
  words.reserve(runs.size());
  for (const auto& [first, last] : runs)
    words.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  return fmt::to_string(fmt::join(words, ","));
}

/// Slots are numbered afresh in each channel and chunk, so a row names those if there are several.
void add_heading(std::string_view name, int Contents::Column::*number, const Contents& contents, TextTable& table) {
  std::set<int> numbers;
  std::vector<std::string> heading{""};
  for (const Contents::Column& column : contents.columns) {
    numbers.insert(column.*number);
    heading.push_back(fmt::format("{} {}", name, column.*number));
  }
  if (numbers.size() > 1) table.add_row(std::move(heading));
}

std::string table_at(const Contents& contents, Duration time) {
  std::map<std::pair<int, int>, Contents::Value> cells;
  for (const Contents::Write& write : contents.writes) {
    if (write.time <= time) cells[{write.row, write.column}] = write.value;
  }
  std::set<std::pair<int, int>> done;
  for (const Contents::Write& goal : contents.goal) {
    if (cells[{goal.row, goal.column}] == goal.value) done.emplace(goal.row, goal.column);
  }
  TextTable table{std::vector(1 + contents.columns.size(), Align::left)};
  add_heading("chan", &Contents::Column::channel, contents, table);
  add_heading("chunk", &Contents::Column::chunk, contents, table);
  std::vector<std::string> heading{""};
  for (const Contents::Column& column : contents.columns)
    heading.push_back(fmt::format("{} {}", column.is_scratch ? "spare" : "slot", column.slot));
  table.add_row(std::move(heading));
  for (int row = 0; row < std::ssize(contents.ranks); ++row) {
    std::vector<std::string> words{fmt::format("  rank {}", contents.ranks[row])};
    for (int column = 0; column < std::ssize(contents.columns); ++column) {
      const Contents::Value value = cells[{row, column}];
      std::string word = value.rows == 0 ? "." : ranks_in(value, contents.ranks);
      if (value.rows != 0 && value.slot != contents.columns[column].slot) word += fmt::format("[{}]", value.slot);
      words.push_back(word + (done.contains({row, column}) ? "*" : ""));
    }
    table.add_row(std::move(words));
  }
  return table.text();
}

std::string key_to(const std::optional<Contents>& contents) {
  if (!contents) {
    return fmt::format("Buffers are shown for up to {} ranks, where the schedule names the slots that it moves.",
                       most_ranks_with_contents);
  }
  const auto shown = std::ranges::count(contents->columns, false, &Contents::Column::is_scratch);
  return "A cell lists the ranks whose data it sums; [2] is their slot 2, and * is a final result." +
         (shown < contents->slots_in_all ? fmt::format(" These are {} of {} slots.", shown, contents->slots_in_all)
                                         : "");
}

}  // namespace

std::vector<ToldStep> steps_of(const Recording& recording) {
  const auto is_told = [](const Recording::Transfer& one) { return one.has_arrived() && !one.is_background; };
  std::map<Duration, Arrivals> by_end{{recording.end, {}}};
  for (const Recording::Transfer& transfer : recording.transfers) {
    if (is_told(transfer) && transfer.is_critical) by_end[transfer.end];
  }
  for (const Recording::Transfer& transfer : recording.transfers) {
    if (is_told(transfer)) by_end.lower_bound(transfer.end)->second.push_back(&transfer);
  }
  const std::vector<Rank> ranks = recording.schedule.ranks();
  std::vector<ToldStep> steps;
  for (const auto& [end, arrivals] : by_end) {
    if (!arrivals.empty()) steps.push_back({end, caption_of(arrivals, ranks)});
  }
  return steps;
}

std::string report_steps(const Topology& topology, const Result& result, const Recording& recording) {
  const std::vector<ToldStep> steps = steps_of(recording);
  const std::optional<Contents> contents = contents_of(recording, most_columns_printed);
  std::string text = preamble(topology, {&result, 1}) + '\n';
  text += wrapped(
      fmt::format("{} takes {} for {}, in {}{}{}. {}", result.algorithm, readable(result.time), readable(result.size),
                  recording.is_whole ? "" : "more than ", counted(std::ssize(steps), "step"),
                  result.calls > 1 ? fmt::format(" for {} calls in a row", result.calls) : "", key_to(contents)));
  if (contents) text += "\nAt the start\n" + table_at(*contents, {});
  const std::size_t printed = std::min(steps.size(), most_steps_printed);
  for (std::size_t place = 0; place < printed; ++place) {
    const auto& [end, caption] = steps[place];
    text += '\n' + wrapped(fmt::format("Step {}, to {}. {}", place + 1, readable(end), caption));
    if (contents) text += table_at(*contents, end);
  }
  if (printed < steps.size()) text += "\nThe rest is left out; --format html shows more.\n";
  return text;
}

}  // namespace collsim
