// Keeps a user's names and paths text in what we write, whatever bytes they hold.
#pragma once

#include <string>
#include <string_view>

namespace collsim {

/// With U+FFFD in place of whatever is not UTF-8.
std::string as_utf8(std::string text);

/// The same, with a space for each line break, tab or other control character of ASCII.
std::string on_one_line(std::string text);

/// After "# ", on one line, with its end.
std::string comment_line(std::string text);

/// Quoted, if need be, so that a POSIX shell takes it for one word as it is.
std::string as_shell_word(std::string_view text);

}  // namespace collsim
