#include "sim/formats/sheet.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr int most_lines_above_header = 100;
constexpr std::size_t longest_header = 1 << 16;

std::optional<std::size_t> column_named(std::string_view name, std::span<const SheetColumn> columns) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (same_name(columns[column].name, trimmed(name))) return column;
  }
  return std::nullopt;
}

std::size_t count_column_names(std::string_view line, char separator, std::span<const SheetColumn> columns) {
  CsvRows rows{line.substr(0, longest_header), separator, {}};
  rows.next();
  return std::ranges::count_if(rows.cells(), [&](const auto& cell) { return column_named(cell, columns).has_value(); });
}

/// The rows from the header on. That is the first line with all required columns or, for the error, the most like it.
CsvRows rows_from_header(std::string_view text, std::span<const SheetColumn> columns, const std::string& source) {
  const std::size_t required = std::ranges::count_if(columns, &SheetColumn::required);
  std::optional<CsvRows> best;
  std::size_t most_names = 0;
  for (int line = 1; line <= most_lines_above_header + 1 && most_names < required; ++line) {
    const std::string_view from_here = text;
    const std::string_view candidate = take_line(text);
    for (const char separator : separators) {
      const std::size_t names = count_column_names(candidate, separator, columns);
      if (names <= most_names) continue;
      most_names = names;
      best.emplace(from_here, separator, Location{source, line});
    }
  }
  if (!best) {
    throw InputError{{source, 1},
                     fmt::format("no header in the first {} lines; this must be a CSV file that starts with: {}",
                                 most_lines_above_header + 1, fmt::join(names_in(columns), ","))};
  }
  return std::move(*best);
}

/// Whether `number` is digits in threes, with `mark` between them: "1,024", "16 777 216".
bool is_in_thousands(std::string_view number, char mark) {
  if (number.size() % 4 == 0 || number.starts_with('0')) return false;
  for (std::size_t from_end = 1; from_end <= number.size(); ++from_end) {
    const char letter = number[number.size() - from_end];
    if (from_end % 4 == 0 ? letter != mark : letter < '0' || letter > '9') return false;
  }
  return true;
}

}  // namespace

Sheet::Sheet(std::string_view text, std::span<const SheetColumn> columns, const std::string& source)
    : columns_{columns}, rows_{rows_from_header(text, columns, source)}, positions_(columns.size()) {
  read_header();
}

void Sheet::read_header() {
  rows_.next();
  std::vector<std::string_view> unknown;
  for (std::size_t position = 0; position < rows_.cells().size(); ++position) {
    const std::string& name = rows_.cells()[position];
    if (name.empty()) continue;
    width_ = position + 1;
    if (const std::optional<std::size_t> column = column_named(name, columns_)) {
      if (positions_[*column]) throw InputError{where(), fmt::format("column '{}' is repeated", name)};
      positions_[*column] = position;
    } else {
      unknown.emplace_back(name);
    }
  }
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (positions_[column]) continue;
    // It may be the missing column, misspelt.
    if (!unknown.empty()) refuse_unknown("column", unknown.front(), names_in(columns_), where());
    if (columns_[column].required) {
      throw InputError{where(), fmt::format("column '{}' is missing; the columns are: {}", columns_[column].name,
                                            fmt::join(names_in(columns_), ", "))};
    }
  }
  for (const std::string_view name : unknown) {
    spdlog::warn("{}:{}: column '{}' is ignored", where().source, where().line, name);
  }
}

bool Sheet::next_row() {
  while (rows_.next()) {
    if (rows_.ended_inside_quotes()) throw InputError{where(), "a quote opens and is never closed"};
    if (std::ranges::all_of(rows_.cells(), &std::string::empty)) continue;
    check_row();
    return true;
  }
  return false;
}

void Sheet::check_row() const {
  const std::vector<std::string>& cells = rows_.cells();
  for (std::size_t position = width_; position < cells.size(); ++position) {
    if (cells[position].empty()) continue;
    throw InputError{where(), fmt::format("'{}' is past the last column; a cell that holds the separator needs quotes",
                                          cells[position])};
  }
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (columns_[column].required && cell(column).empty()) {
      throw InputError{where(), fmt::format("this row has no '{}'", columns_[column].name)};
    }
  }
}

std::string_view Sheet::cell(std::size_t column) const {
  const std::optional<std::size_t> position = positions_[column];
  return position && *position < rows_.cells().size() ? trimmed(rows_.cells()[*position]) : std::string_view{};
}

Bytes parse_size_cell(std::string_view cell, const Location& where) {
  const std::string_view number = trimmed(cell.substr(0, cell.find_first_not_of("0123456789.,' ")));
  const std::size_t first_mark = number.find_first_of(".,' ");
  if (first_mark == std::string_view::npos) return parse_size(cell, where);

  const char mark = number[first_mark];
  const bool may_mark_decimals = (mark == '.' || mark == ',') && std::ranges::count(number, mark) == 1;
  std::string plain{cell};
  if (!is_in_thousands(number, mark)) {
    if (may_mark_decimals) plain[first_mark] = '.';
  } else if (!may_mark_decimals) {
    std::erase(plain, mark);
  } else if (mark == ',' || number == cell) {
    throw InputError{where, fmt::format("size '{}' is ambiguous, as '{}' may mark decimals or thousands; write plain "
                                        "digits, like 1024, or a unit, like 1.5MiB",
                                        cell, mark)};
  }
  return parse_size(plain, where);
}

}  // namespace collsim
