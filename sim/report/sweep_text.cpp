#include "sim/report/sweep_text.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include <fmt/format.h>

#include "sim/core/escaping.h"
#include "sim/core/quantity_text.h"
#include "sim/report/sweep_notes.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

std::string plain(const Json& value) {
  return value.is_string() ? on_one_line(value.get<std::string>()) : value.dump();
}

/// "1,234,567".
std::string whole(const Json& value) {
  std::string digits = fmt::format("{:.0f}", value.get<double>());
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(place, 1, ',');
  return digits;
}

struct Column {
  std::string_view field;
  std::string_view heading;
  std::string (*cell)(const Json& value) = plain;
};

/// A table has those whose field its records have.
constexpr auto columns = std::to_array<Column>({
    {"bytes", "size", [](const Json& value) { return readable(Bytes{value.get<double>()}); }},
    {"algorithm", "algorithm"},
    {"time_us", "time", [](const Json& value) { return readable(1_us * value.get<double>()); }},
    {"busbw_GBps", "busbw", [](const Json& value) { return readable(1_GBps * value.get<double>()); }},
    {"score_GBps", "score", [](const Json& value) { return readable(1_GBps * value.get<double>()); }},
    {"job", "job"},
    {"gpus", "GPUs"},
    {"global_batch", "batch"},
    {"tp", "tp"},
    {"pp", "pp"},
    {"dp", "dp"},
    {"cp", "cp"},
    {"ep", "ep"},
    {"step_s", "step", [](const Json& value) { return readable(Duration{value.get<double>()}); }},
    {"tokens_per_s", "tokens/s", whole},
    {"mfu", "MFU", [](const Json& value) { return fmt::format("{:.1f}%", 100 * value.get<double>()); }},
    {"days", "days",
     [](const Json& value) { return value < 1000 ? fmt::format("{:.4g}", value.get<double>()) : whole(value); }},
    {"switches", "switches"},
    {"nics", "NICs"},
    {"cables", "cables"},
    {"cost", "cost", whole},
    {"cost_per_token", "/Mtoken", [](const Json& value) { return fmt::format("{:.4g}", 1e6 * value.get<double>()); }},
});

using Records = std::vector<const Json*>;

/// A comparison marks its winners, and a search gives its best layout first.
Records fastest_of_each_design(const Json& records) {
  Records fastest;
  for (const Json& record : records) {
    const bool is_runner_up = record.contains("job") && !record.contains("alone_s") && !fastest.empty() &&
                              fastest.back()->at("design") == record.at("design");
    if (record.value("winner", true) && !is_runner_up) fastest.push_back(&record);
  }
  return fastest;
}

std::set<std::string> subjects_of(const Records& records) {
  std::set<std::string> subjects;
  for (const Json* record : records) {
    if (!has_failed(*record)) subjects.insert(subject_of(*record));
  }
  return subjects;
}

std::vector<Column> columns_of(const Records& records, const Json& all) {
  const bool has_one_subject = subjects_of(records).size() == 1;
  std::vector<Column> shown;
  std::ranges::copy_if(columns, std::back_inserter(shown), [&](const Column& column) {
    if (has_one_subject && (column.field == "job" || column.field == "bytes")) return false;
    if (column.field == "gpus" || column.field == "global_batch") return differs_by_design(all, column.field);
    const Json usual = column.field == "cp" || column.field == "ep" ? Json(1) : Json{};
    return std::ranges::any_of(records, [&](const Json* record) {
      return !has_failed(*record) && record->value(std::string{column.field}, usual) != usual;
    });
  });
  return shown;
}

/// What follows a row's cells.
std::string remark_on(const Json& record) {
  if (has_failed(record)) return fmt::format("  failed: {}", plain(record.at("error")));
  const std::string marks =
      fmt::format("{}{}{}", record.value("pareto", false) ? "*" : "", record.value("meets_target", false) ? "+" : "",
                  record.value("unmeasured", "").empty() ? "" : "?");
  return marks.empty() ? "" : fmt::format("  {}", marks);
}

std::string table_of(const Records& records, const std::vector<Column>& shown) {
  std::vector<std::string> header{"#"};
  for (const auto& varied : records.front()->at("varied").items()) header.push_back(varied.key());
  for (const Column& column : shown) header.emplace_back(column.heading);
  TextTable table{std::vector(header.size(), Align::right)};
  table.add_row(header);
  for (const Json* record : records) {
    std::vector<std::string> cells{""};
    for (const Json& value : record->at("varied")) cells.push_back(plain(value));
    for (const Column& column : has_failed(*record) ? std::span<const Column>{} : shown) {
      const Json value = record->value(std::string{column.field}, Json{});
      cells.push_back(value.is_null() ? "-" : column.cell(value));
    }
    table.add_row(std::move(cells));
  }

  std::istringstream lines{table.text()};
  std::string text;
  std::string line;
  for (std::size_t row = 0; std::getline(lines, line); ++row)
    text += fmt::format("{}{}\n", line, row == 0 ? "" : remark_on(*records[row - 1]));
  return text;
}

std::string design_of(const Json& record) {
  std::vector<std::string> values;
  for (const auto& varied : record.at("varied").items())
    values.push_back(fmt::format("{}={}", varied.key(), plain(varied.value())));
  return values.empty() ? "this one" : fmt::to_string(fmt::join(values, " "));
}

std::string preamble_of(const Records& records, std::size_t designs, bool is_abridged, const Wishes& wishes) {
  const std::set<std::string> subjects = subjects_of(records);
  std::string text = fmt::format("# {}{}\n", subjects.size() == 1 ? *subjects.begin() + " on " : "",
                                 counted(static_cast<std::int64_t>(designs), "design"));
  const auto any_has = [&](const char* field) {
    return std::ranges::any_of(records, [&](const Json* record) { return record->contains(field); });
  };
  if (is_abridged)
    text += fmt::format("# each row has the fastest {}; JSON and CSV have the others\n",
                        any_has("winner") ? "algorithm" : "layout");
  if (wishes.prices) {
    text += fmt::format(
        "# costs{}{}; * marks the Pareto front\n",
        wishes.prices->currency.empty() ? " as listed" : fmt::format(" in {}", on_one_line(wishes.prices->currency)),
        any_has("cost_per_token") ? fmt::format(", over {:g} years", wishes.prices->years) : "");
  }
  if (!wishes.targets.empty()) text += fmt::format("# + marks {}\n", targets_of(wishes));
  std::set<std::string> unmeasured;
  for (const Json* record : records) unmeasured.insert(record->value("unmeasured", ""));
  unmeasured.erase("");
  for (const std::string& what : unmeasured) text += comment_line("? marks times that no measurement backs: " + what);
  return text;
}

/// A sentence for each subject, in the order of the table.
std::string verdicts_of(const Records& records, const Wishes& wishes) {
  struct Verdict {
    bool is_met = false;
    const Json* cheapest = nullptr;
  };
  std::vector<std::string> subjects;
  std::map<std::string, Verdict> verdicts;
  for (const Json* record : records) {
    if (!record->contains("meets_target")) continue;
    const auto [entry, is_new] = verdicts.try_emplace(subject_of(*record));
    if (is_new) subjects.push_back(entry->first);
    entry->second.is_met = entry->second.is_met || record->value("meets_target", false);
    if (record->value("cheapest", false)) entry->second.cheapest = record;
  }
  std::string text;
  for (const std::string& subject : subjects) {
    const auto [is_met, cheapest] = verdicts.at(subject);
    if (!is_met) text += wrapped(fmt::format("For {}, no design has {}.", subject, targets_of(wishes)), "# ");
    if (cheapest == nullptr) continue;
    text += wrapped(fmt::format("For {}, the cheapest design with {} is {}, at {}.", subject, targets_of(wishes),
                                design_of(*cheapest), whole(cheapest->at("cost"))),
                    "# ");
  }
  return text;
}

}  // namespace

std::string subject_of(const Json& record) {
  if (record.contains("job")) return plain(record.at("job"));
  const Bytes size{record.at("bytes").get<double>()};
  const std::string text = readable(size);
  const bool is_exact = size == Bytes{} || (text.find('.') == std::string::npos && parse_size(text, {}) == size);
  return fmt::format("{} of {}", plain(record.at("collective")), is_exact ? text : exact_text(size));
}

std::string targets_of(const Wishes& wishes) {
  std::vector<std::string_view> texts;
  for (const Target& target : wishes.targets) texts.emplace_back(target.text);
  return fmt::to_string(fmt::join(texts, " and "));
}

std::string sweep_text(const Json& records, std::size_t designs, const Wishes& wishes,
                       std::span<const std::string> notes) {
  const Records shown = fastest_of_each_design(records);
  std::string text =
      preamble_of(shown, designs, shown.size() < records.size(), wishes) + table_of(shown, columns_of(shown, records));
  for (const std::string& note : notes) text += wrapped(note, "# ");
  return text + verdicts_of(shown, wishes);
}

}  // namespace collsim
