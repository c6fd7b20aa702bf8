#include "sim/report/text_table.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "sim/core/escaping.h"

namespace collsim {

TextTable::TextTable(std::vector<Align> alignments) : alignments_{std::move(alignments)}, widths_(alignments_.size()) {}

void TextTable::add_row(std::vector<std::string> cells) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    cells[column] = on_one_line(std::move(cells[column]));
    widths_.at(column) = std::max(widths_.at(column), cells[column].size());
  }
  rows_.push_back(std::move(cells));
}

std::string TextTable::text() const {
  std::string text;
  for (const std::vector<std::string>& cells : rows_) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      line += alignments_[column] == Align::left ? fmt::format("{:<{}}  ", cells[column], widths_[column])
                                                 : fmt::format("{:>{}}  ", cells[column], widths_[column]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, std::string_view margin) {
  const std::string whole = on_one_line(std::string{text});
  text = whole;
  const std::size_t room = terminal_width - margin.size();
  std::string lines;
  while (text.size() > room) {
    const std::size_t space = std::min(text.rfind(' ', room), text.find(' ', room));
    if (space == std::string_view::npos) break;
    lines += fmt::format("{}{}\n", margin, text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  return fmt::format("{}{}{}\n", lines, margin, text);
}

std::string percent(double share) {
  constexpr double rounding = 1e-9;
  if (share > rounding && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1 - rounding) return ">99.9%";
  const bool needs_decimal = (share > rounding && share < 0.0995) || (share > 0.99 && share < 1 - rounding);
  return fmt::format("{:.{}f}%", 100 * share, needs_decimal ? 1 : 0);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string brief_list(std::span<const std::string> items) {
  constexpr std::size_t most_listed = 8;
  if (items.size() <= most_listed) return fmt::to_string(fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(items.first(most_listed), ", "), items.size() - most_listed);
}

}  // namespace collsim
