// The output of other tools, as terminals and editors leave it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace collsim::importing {

/// As `plain_text`, and with a space for any other blank, straight quotes for curly ones, and no launcher's prefix
/// where all lines have the same.
std::string cleaned(std::string_view text);

struct Line {
  std::string_view text;  ///< With no spaces at either end.
  int number = 0;
};

/// Of cleaned text, those that are not empty.
std::vector<Line> lines_of(std::string_view text);

/// Leaves out empty words.
std::vector<std::string_view> words_of(std::string_view text, std::string_view separators = " ");

std::string_view first_word(std::string_view text);

/// 7 for the word `GPU7` and the prefix `GPU`, in any letter case.
std::optional<int> number_after(std::string_view prefix, std::string_view word);
inline std::optional<int> number_in(std::string_view word) { return number_after("", word); }

/// Orders `n2` before `n10`.
bool comes_before(const std::string& a, const std::string& b);

}  // namespace collsim::importing
