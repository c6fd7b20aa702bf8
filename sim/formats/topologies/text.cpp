#include "sim/formats/topologies/text.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "sim/core/names.h"
#include "sim/formats/csv_rows.h"

namespace collsim::importing {

std::string cleaned(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  text = without_byte_order_mark(text);
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("\x1b[")) {
      length = std::min(text.find_first_not_of("0123456789;?", 2), text.size() - 1) + 1;
    } else if (text.starts_with("```")) {
      length = std::min(text.find_first_of("\r\n"), text.size());
    } else if (text.starts_with(no_break_space)) {
      plain += ' ';
      length = no_break_space.size();
    } else if (text[0] == '\r') {
      if (!text.starts_with("\r\n") && !text.starts_with("\r\r\n")) plain += '\n';
    } else {
      plain += text[0] != '\n' && static_cast<unsigned char>(text[0]) < ' ' ? ' ' : text[0];
    }
    text.remove_prefix(length);
  }
  return plain;
}

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (const std::string_view content = trimmed(line); !content.empty()) lines.push_back({content, number});
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

std::optional<int> number_after(std::string_view prefix, std::string_view word) {
  if (!same_name(word.substr(0, prefix.size()), prefix)) return std::nullopt;
  word.remove_prefix(prefix.size());
  int number = 0;
  const auto [rest, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc{} && rest == word.end() && number >= 0 ? std::optional{number} : std::nullopt;
}

bool comes_before(const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; }

}  // namespace collsim::importing
