#include "sim/formats/text.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <boost/algorithm/string/replace.hpp>

#include "sim/core/names.h"
#include "sim/core/plain_text.h"
#include "sim/formats/csv_rows.h"

namespace collsim::importing {

namespace {

/// Such as `[1,0]<stdout>:` from mpirun, `0:` from srun or `node01:` from pdsh. Empty unless every line has the same.
std::string launcher_prefix(std::string_view text) {
  std::string_view prefix;
  int count = 0;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (line.starts_with('\n') || line.starts_with('#') || line.empty()) continue;
    if (count++ == 0) prefix = line.substr(0, line.find(':') + 1);
    const bool is_apart = prefix.ends_with(">:") || line == prefix || line.find_first_of(" \n") == prefix.size();
    if (prefix.empty() || !line.starts_with(prefix) || !is_apart) return "";
  }
  return count > 1 ? std::string{prefix} : "";
}

std::string without_prefix(std::string_view text, std::string_view prefix) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    plain += trimmed(line).starts_with(prefix) ? trimmed(line).substr(prefix.size()) : line;
  }
  return plain;
}

}  // namespace

std::string cleaned(std::string_view text) {
  std::string plain = plain_text(std::string{text});
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, ' ');
  for (const std::string_view curly : {"“", "”"}) {
    if (plain.find(curly) != std::string::npos) boost::replace_all(plain, curly, "\"");
  }
  const std::string prefix = launcher_prefix(plain);
  return prefix.empty() ? plain : without_prefix(plain, prefix);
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
