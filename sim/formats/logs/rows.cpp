#include "sim/formats/logs/rows.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "sim/core/names.h"
#include "sim/libraries/datatypes.h"

namespace collsim::logs {
namespace {

using enum Collective;

/// What other benchmarks, and other versions, call some of the `datatypes`.
constexpr auto datatype_aliases = std::to_array<Named<std::string_view>>(
    {{"fp8_e4m3", "f8e4m3"}, {"fp8_e5m2", "f8e5m2"}, {"char", "int8"}, {"int", "int32"}});
constexpr auto operations = std::to_array<std::string_view>({"sum", "prod", "max", "min", "avg", "mulsum", "none"});

/// Bandwidths are printed with two decimals.
constexpr double rounding = 0.0051;
constexpr double most_ranks = 1 << 30;

/// Null if the word names none.
const Datatype* datatype_named(std::string_view word) {
  for (const auto& alias : datatype_aliases) {
    if (same_name(alias.name, word)) word = alias.value;
  }
  const auto* type = std::ranges::find_if(datatypes, [&](const Datatype& one) { return same_name(one.name, word); });
  return type != datatypes.end() ? type : nullptr;
}

/// The number that the word starts with, and the rest of it.
std::optional<std::pair<double, std::string_view>> leading_number(std::string_view word) {
  double number = 0;
  const auto [rest, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc{} || !std::isfinite(number)) return std::nullopt;
  return std::pair{number, std::string_view{rest, word.end()}};
}

/// A launcher's prefix may touch the first number of a line.
std::optional<double> number_of(std::string_view word) {
  const auto number = leading_number(word.substr(word.find_last_of(":]>") + 1));
  return number && number->second.empty() && number->first >= 0 ? std::optional{number->first} : std::nullopt;
}

bool is_decimal(std::string_view word) { return word.find('.') != std::string_view::npos && number_of(word); }

std::optional<double> whole_number_of(std::string_view word) {
  const std::optional<double> number = number_of(word);
  return number && *number == std::floor(*number) && !is_decimal(word) ? number : std::nullopt;
}

/// The last column counts wrong values or, before release 2.13, gives the largest error, such as 2e-07.
std::optional<Timing> timing_at(Words words) {
  if (words.size() < 4 || !is_decimal(words[1]) || !is_decimal(words[2]) || is_decimal(words[3])) return std::nullopt;
  const std::optional<double> time = number_of(words[0]);
  if (!time) return std::nullopt;
  const auto check = leading_number(words[3]);
  return Timing{1_us * *time, *number_of(words[1]), *number_of(words[2]), check.has_value(),
                check && check->first >= 1 && check->second.empty()};
}

/// What follows the type: `redop` and `root`, each of which older releases print only where it applies.
void read_rest(Words words, Row& row) {
  const auto is_next = [&](std::string_view name) {
    return !words.empty() && same_name(words.front().substr(0, name.size()), name);
  };
  if (const auto* operation = std::ranges::find_if(operations, is_next); operation != operations.end()) {
    row.operation = *operation;
    words = words.subspan(1);
  }
  if (words.empty()) return;
  if (const auto root = leading_number(words.front()); root && !timing_at(words))
    row.root = static_cast<int>(std::clamp(root->first, -1.0, most_ranks));
  add_timings(words, row);
}

/// The counts n for which busbw / algbw can be `limit` (n - 1) / n.
std::optional<Reading> by_bus_factor(Collective collective, double limit, const Timing& timing) {
  const auto ranks_at = [&](double factor) { return factor < limit ? limit / (limit - factor) : most_ranks; };
  const double least = std::max(timing.busbw - rounding, 0.0) / (timing.algbw + rounding);
  const double most = timing.algbw > rounding ? (timing.busbw + rounding) / (timing.algbw - rounding) : limit;
  const Reading reading{collective, static_cast<int>(std::ceil(std::min(ranks_at(least), most_ranks))),
                        static_cast<int>(std::min(ranks_at(most), most_ranks))};
  return least < limit && reading.least_ranks <= reading.most_ranks ? std::optional{reading} : std::nullopt;
}

std::optional<Reading> by_numbers(Collective collective, const Row& row) {
  const Timing& timing = row.timings.front();
  const auto blocks = static_cast<int>(std::round(std::min(row.blocks, most_ranks)));
  if (has_blocks(collective) && blocks > 1) return Reading{collective, blocks, blocks};
  if (has_blocks(collective)) {
    // One rank, or a size below one element for each.
    return timing.busbw < timing.algbw || timing.algbw == 0 ? by_bus_factor(collective, 1, timing) : std::nullopt;
  }
  if (blocks > 1) return std::nullopt;
  if (collective == all_reduce) return by_bus_factor(collective, 2, timing);
  return std::abs(timing.busbw - timing.algbw) < 2 * rounding ? std::optional{Reading{collective}} : std::nullopt;
}

bool suits_columns(Collective collective, const Row& row) {
  const bool adds = collective == all_reduce || collective == reduce || collective == reduce_scatter;
  const bool shows_operation = !row.operation.empty() && row.operation != "none";
  if (has_root(collective) != (row.root >= 0)) return false;
  return collective == send_recv ? !shows_operation || row.operation == "sum" : adds == shows_operation;
}

bool suits_validation(Collective collective, const Row& row) {
  // These two can't run in place, so only their first half is validated.
  const bool has_in_place = collective != all_to_all && collective != send_recv;
  return row.timings.size() < 2 || !row.timings[0].is_validated || row.timings[1].is_validated == has_in_place;
}

}  // namespace

std::optional<Row> start_row(Words words) {
  for (std::size_t place = 2; place < words.size(); ++place) {
    const std::optional<double> count = whole_number_of(words[place - 1]);
    const std::optional<double> size = count ? whole_number_of(words[place - 2]) : std::nullopt;
    if (!size) continue;
    const Datatype* type = datatype_named(words[place]);
    if (type == nullptr) continue;
    Row row{
        .size = Bytes{*size}, .blocks = *count > 0 ? Bytes{*size} / (type->size * *count) : 0, .datatype = type->name};
    read_rest(words.subspan(place + 1), row);
    return row;
  }
  return std::nullopt;
}

void add_timings(Words words, Row& row) {
  while (!words.empty() && row.timings.size() < 2) {
    const std::optional<Timing> timing = timing_at(words);
    if (timing) row.timings.push_back(*timing);
    words = words.subspan(timing ? 4 : 1);
  }
}

std::optional<Row> hccl_row(Words words) {
  if (words.size() < 4) return std::nullopt;
  words = words.last(4);
  const bool has_failed = same_name(words[3], "failed");
  const std::optional<double> size = whole_number_of(words[0]);
  const std::optional<double> time = number_of(words[1]);
  const bool has_check = has_failed || same_name(words[3], "success") || same_name(words[3], "null");
  if (!has_check || !size || !time || !number_of(words[2])) return std::nullopt;
  return Row{.size = Bytes{*size}, .timings = {{.time = 1_us * *time, .is_wrong = has_failed}}};
}

std::vector<Reading> readings_of(const Row& row) {
  std::vector<Reading> readings;
  for (const auto& [name, collective] : collective_names) {
    if (collective == barrier || !suits_columns(collective, row)) continue;
    std::optional<Reading> reading = by_numbers(collective, row);
    if (!reading) continue;
    reading->is_likely = suits_validation(collective, row);
    readings.push_back(*reading);
  }
  return readings;
}

}  // namespace collsim::logs
