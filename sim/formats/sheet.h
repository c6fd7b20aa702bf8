// A table with named columns, as people type it and spreadsheets save it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/units.h"
#include "sim/formats/csv_rows.h"

namespace collsim {

struct SheetColumn {
  std::string_view name;
  bool required = true;
};

/// Finds the header, and with it the separator. Passes over lines above the header and empty rows.
class Sheet {
 public:
  /// `text` and `columns` must outlive this. `source` is the file's name.
  Sheet(std::string_view text, std::span<const SheetColumn> columns, const std::string& source);

  /// Moves to the next row that is not empty, and checks that it has the required cells; false at the end.
  bool next_row();
  /// The row's cell under `columns[column]`; empty if there is none.
  std::string_view cell(std::size_t column) const;
  const Location& where() const { return rows_.where(); }

 private:
  void read_header();
  void check_row() const;

  std::span<const SheetColumn> columns_;
  CsvRows rows_;
  std::vector<std::optional<std::size_t>> positions_;  ///< Where the file has each of `columns_`.
  std::size_t width_ = 0;                              ///< Up to the last column with a name.
};

/// As parse_size, but takes a spreadsheet's "1,048,576" and "1,5 MiB" too, and refuses "1,024" and "1.024".
Bytes parse_size_cell(std::string_view cell, const Location& where);

}  // namespace collsim
