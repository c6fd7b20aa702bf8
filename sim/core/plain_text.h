// Text without what Windows, terminals and web pages add to it.
#pragma once

#include <string>

namespace collsim {

/// UTF-8 with no byte order mark, colour codes, Markdown fences or no-break spaces, and with `\n` for any line end. A
/// shell's prompt becomes a `#` comment on the first line, and goes from the last. Lines keep their numbers.
std::string plain_text(std::string bytes);

}  // namespace collsim
