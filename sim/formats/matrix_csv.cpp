#include "sim/formats/matrix_csv.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/text_file.h"
#include "sim/formats/csv_rows.h"
#include "sim/formats/sheet.h"

namespace collsim {
namespace {

constexpr Bytes largest_file = 512_MiB;
/// Room for a title and labels.
constexpr std::size_t most_rows_or_columns = most_matrix_ranks + 100;

using Cells = std::vector<std::string>;

struct Row {
  Cells cells;
  int line = 0;
};

/// As parse_size_cell, but it may be zero.
Bytes size_in(std::string_view cell, const Location& where) {
  const std::string_view unit = cell.substr(std::min(cell.find_first_not_of("0.,eE+ "), cell.size()));
  if (!cell.starts_with('0') || unit.find_first_of("123456789") != std::string_view::npos) {
    return parse_size_cell(cell, where);
  }
  return unit.empty() ? Bytes{} : 0 * parse_size_cell(fmt::format("1{}", unit), where);
}

std::optional<Bytes> as_size(std::string_view cell) {
  try {
    return size_in(cell, {});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_blank(const std::string& cell) { return cell.empty() || cell == "-"; }

/// Whether a cell is meant as a size, even one that will be refused.
bool is_figure(const std::string& cell) {
  return !is_blank(cell) && (cell.find_first_not_of("0123456789.,+- ") == std::string::npos || as_size(cell));
}

bool is_word(const std::string& cell) { return !is_blank(cell) && !is_figure(cell); }

/// Taken from the last line, which is sure to be sizes. A comma comes late, as it may mark decimals.
char separator_of(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  const std::string_view line = text.substr(text.find_last_of("\r\n") + 1);
  for (const char separator : {';', '|', '\t', ','}) {
    const std::size_t place = line.find(separator);
    const bool only_pads = separator == '\t' && line.find(",\t") != std::string_view::npos;
    if (place != std::string_view::npos && !only_pads) return separator;
  }
  return ' ';
}

[[noreturn]] void refuse_too_many_ranks(const Location& where) {
  throw InputError{where, fmt::format("the matrix is over the limit of {} ranks", most_matrix_ranks)};
}

/// Whether two successive rows have too many sizes, even if all that could be labels at their left are.
bool show_too_many_ranks(const Cells& above, const Cells& below) {
  const std::size_t width = std::min(above.size(), below.size());
  if (width <= most_matrix_ranks) return false;
  const auto may_be_labels = [&](std::size_t column) {
    const std::optional<Bytes> upper = as_size(above[column]);
    const std::optional<Bytes> lower = as_size(below[column]);
    return !upper || !lower || *lower == *upper + 1_B;
  };
  std::size_t first = 0;
  while (width - first > most_matrix_ranks && may_be_labels(first)) ++first;
  const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
  return std::ranges::count_if(std::span{below}.first(width).subspan(first), is_filled) > most_matrix_ranks;
}

std::vector<Row> filled_rows(std::string_view text, const std::string& source) {
  const char separator = separator_of(text);
  std::vector<Row> rows;
  for (CsvRows reader{text, separator, {source, 1}}; reader.next();) {
    if (reader.ended_inside_quotes()) throw InputError{reader.where(), "a quote opens and is never closed"};
    Row row{.line = reader.where().line};
    for (const std::string& cell : reader.cells()) {
      if (separator != ' ' || !cell.empty()) row.cells.emplace_back(trimmed(cell));
    }
    if (std::ranges::all_of(row.cells, &std::string::empty) || row.cells.front().starts_with("# ")) continue;
    if (std::max(rows.size(), row.cells.size()) >= most_rows_or_columns ||
        (!rows.empty() && show_too_many_ranks(rows.back().cells, row.cells)))
      refuse_too_many_ranks(reader.where());
    rows.push_back(std::move(row));
  }
  return rows;
}

bool holds_sizes(const Row& row) {
  const auto figures = std::ranges::count_if(row.cells, is_figure);
  return figures > 0 && figures >= std::ranges::count_if(row.cells, is_word);
}

/// Such as 0, 1, 2.
bool counts_up(std::span<const std::string> cells) {
  const auto breaks_count = [](const std::string& cell, const std::string& next) {
    const std::optional<Bytes> number = as_size(cell);
    return !number || as_size(next) != *number + 1_B;
  };
  return cells.size() > 1 && std::ranges::adjacent_find(cells, breaks_count) == cells.end();
}

/// Peels the title and the labels off a sheet, until only its sizes are left.
class MatrixReader {
 public:
  MatrixReader(std::string_view text, const std::string& source) : source_{source}, rows_{filled_rows(text, source)} {
    take_heading();
    drop_empty_columns();
    while (width() > 1 && first_column_is_labels()) take_row_labels();
    if (rows_.size() == width() + 1 && counts_up(rows_.front().cells)) take_numbered_heading();
  }

  SizeMatrix matrix() const {
    check_shape();
    check_labels();
    SizeMatrix matrix{.ranks = static_cast<int>(rows_.size())};
    matrix.sizes.reserve(rows_.size() * rows_.size());
    for (std::size_t from = 0; from < rows_.size(); ++from) {
      const Location where{source_, rows_[from].line};
      for (std::size_t to = 0; to < rows_.size(); ++to) {
        const std::string& cell = rows_[from].cells[to];
        if (cell.empty() && from != to) {
          throw InputError{where, fmt::format("size {} of {} is missing; write 0 for none", to + 1, rows_.size())};
        }
        matrix.sizes.push_back(is_blank(cell) ? Bytes{} : size_in(cell, where));
      }
    }
    if (matrix.largest_row() == Bytes{}) throw InputError{{source_}, "every size in the matrix is 0"};
    return matrix;
  }

 private:
  std::size_t width() const { return rows_.front().cells.size(); }

  void take_heading() {
    const auto first = std::ranges::find_if(rows_, holds_sizes);
    if (first == rows_.end()) {
      throw InputError{{source_}, "there are no sizes; this must be a square CSV file, with a row a sender"};
    }
    if (first != rows_.begin()) column_labels_ = std::prev(first)->cells;
    std::erase(column_labels_, "");
    rows_.erase(rows_.begin(), first);
  }

  void drop_empty_columns() {
    std::vector<bool> filled;
    for (const Row& row : rows_) {
      filled.resize(std::max(filled.size(), row.cells.size()));
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        if (!row.cells[column].empty()) filled[column] = true;
      }
    }
    for (Row& row : rows_) {
      row.cells.resize(filled.size());
      Cells kept;
      for (std::size_t column = 0; column < filled.size(); ++column) {
        if (filled[column]) kept.push_back(std::move(row.cells[column]));
      }
      row.cells = std::move(kept);
    }
  }

  Cells first_column() const {
    Cells column;
    for (const Row& row : rows_) column.push_back(row.cells.front());
    return column;
  }

  bool first_column_is_labels() const {
    const Cells column = first_column();
    const std::span below_corner = std::span{column}.subspan(1);
    if (!is_figure(column.front()) && counts_up(below_corner)) return true;
    return width() >= rows_.size() &&
           (counts_up(column) ? width() > rows_.size() : !is_figure(column.front()) && is_word(column.back()));
  }

  void take_row_labels() {
    row_labels_ = first_column();
    for (Row& row : rows_) row.cells.erase(row.cells.begin());
  }

  void take_numbered_heading() {
    column_labels_ = std::move(rows_.front().cells);
    rows_.erase(rows_.begin());
    if (!row_labels_.empty()) row_labels_.erase(row_labels_.begin());
  }

  void check_shape() const {
    if (rows_.size() != width()) {
      const Cells& last = rows_.back().cells;
      if (const auto word = std::ranges::find_if(last, is_word); word != last.end()) {
        throw InputError{{source_, rows_.back().line},
                         fmt::format("'{}' is not a size; labels go only above the sizes and at their left", *word)};
      }
      throw InputError{{source_, rows_.front().line},
                       fmt::format("the matrix must be square, but from here it has {} rows and {} columns of sizes",
                                   rows_.size(), width())};
    }
    if (rows_.size() > most_matrix_ranks) refuse_too_many_ranks({source_});
  }

  /// Sorting the rows of a sheet leaves its columns as they were.
  void check_labels() const {
    if (row_labels_.empty() || column_labels_.size() < row_labels_.size()) return;
    const std::span columns = std::span{column_labels_}.last(row_labels_.size());
    const auto [row, column] = std::ranges::mismatch(row_labels_, columns);
    if (row == row_labels_.end() || std::ranges::find(columns, *row) == columns.end()) return;
    throw InputError{{source_, rows_[row - row_labels_.begin()].line},
                     fmt::format("row '{}' is in the place of column '{}'; rows and columns must be in the same order",
                                 *row, *column)};
  }

  std::string source_;
  std::vector<Row> rows_;
  Cells row_labels_;
  Cells column_labels_;
};

}  // namespace

SizeMatrix load_matrix(const std::string& path) { return parse_matrix(read_text_file(path, largest_file), path); }

SizeMatrix parse_matrix(std::string_view text, const std::string& source) {
  return MatrixReader{text, source}.matrix();
}

}  // namespace collsim
