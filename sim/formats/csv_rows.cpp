#include "sim/formats/csv_rows.h"

#include <algorithm>
#include <new>
#include <utility>

#include <csv.h>

namespace collsim {
namespace {

void destroy(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

std::string_view trimmed(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
  return cell.substr(0, cell.find_last_not_of(' ') + 1);
}

std::string_view without_zero_decimals(std::string_view number) {
  const std::size_t point = number.find_first_not_of("0123456789");
  if (point == 0 || point == std::string_view::npos) return number;
  const std::string_view decimals = number.substr(point);
  return decimals == ".0" || decimals == ".00" ? number.substr(0, point) : number;
}

std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
  const std::string_view line = text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

CsvRows::CsvRows(std::string_view text, char separator, Location start)
    : parser_{new csv_parser{}, destroy}, rest_{text}, where_{std::move(start)}, next_line_{where_.line} {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), separator);
}

bool CsvRows::next() {
  cells_.clear();
  row_ended_ = false;
  // libcsv counts no lines, so it gets one at a time.
  for (bool inside_row = false; !row_ended_ && !rest_.empty(); ++next_line_) {
    if (!inside_row) where_.line = next_line_;
    const std::string_view line = take_line(rest_);
    inside_row = inside_row || line.find_first_not_of(" \t\r\n") != std::string_view::npos;
    if (csv_parse(parser_.get(), line.data(), line.size(), add_cell, end_row, this) != line.size()) {
      throw std::bad_alloc{};  // Its only failure when it is not strict.
    }
  }
  if (!row_ended_) {
    // Outside quotes, a line end would end whatever row has begun.
    csv_parse(parser_.get(), "\n", 1, add_cell, end_row, this);
    const bool ended_outside_quotes = row_ended_;
    csv_fini(parser_.get(), add_cell, end_row, this);
    ended_inside_quotes_ = row_ended_ && !ended_outside_quotes;
  }
  return row_ended_;
}

void CsvRows::add_cell(void* text, std::size_t size, void* self) {
  static_cast<CsvRows*>(self)->cells_.emplace_back(static_cast<const char*>(text), size);
}

void CsvRows::end_row(int /*terminator*/, void* self) { static_cast<CsvRows*>(self)->row_ended_ = true; }

}  // namespace collsim
