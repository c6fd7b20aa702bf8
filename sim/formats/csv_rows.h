// The rows of CSV text, one at a time.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"

struct csv_parser;

namespace collsim {

/// Without the spaces round it.
std::string_view trimmed(std::string_view cell);
/// A sheet that holds a column as real numbers writes 7 as "7.0".
std::string_view without_zero_decimals(std::string_view number);

/// Removes the first line from `text` and gives it, with its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Undoes the quoting of RFC 4180, and trims the spaces round a cell that has no quotes.
class CsvRows {
 public:
  /// `text`, which must outlive this, begins at `start`.
  CsvRows(std::string_view text, char separator, Location start);

  /// Moves to the next row; false at the end.
  bool next();
  const std::vector<std::string>& cells() const { return cells_; }
  /// The row's first line.
  const Location& where() const { return where_; }
  /// Whether the text ended before a quote was closed, which makes the last row wrong.
  bool ended_inside_quotes() const { return ended_inside_quotes_; }

 private:
  static void add_cell(void* text, std::size_t size, void* self);
  static void end_row(int terminator, void* self);

  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::string_view rest_;
  Location where_;
  int next_line_;
  std::vector<std::string> cells_;
  bool row_ended_ = false;
  bool ended_inside_quotes_ = false;
};

}  // namespace collsim
