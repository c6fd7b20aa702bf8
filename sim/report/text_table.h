// Text for people to read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace collsim {

enum class Align : std::uint8_t { left, right };

/// Rows of cells, printed in columns as wide as they need to be.
class TextTable {
 public:
  /// One alignment for each column.
  explicit TextTable(std::vector<Align> alignments);

  /// A row may have fewer cells than there are columns.
  void add_row(std::vector<std::string> cells);
  std::string text() const;

 private:
  std::vector<Align> alignments_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

/// The columns of a plain terminal.
inline constexpr std::size_t terminal_width = 80;

/// Breaks `text` at spaces into lines that fit a terminal, each after `margin`, and ends the last.
std::string wrapped(std::string_view text, std::string_view margin = "");

/// "12%", "0.4%"; never "0%" or "100%" for what is only nearly so.
std::string percent(double share);

/// "1 rank", "8 ranks".
std::string counted(std::int64_t count, std::string_view noun);

/// "a, b, c", with a long list cut short: "a, b, c and 90 more".
std::string brief_list(std::span<const std::string> items);

}  // namespace collsim
