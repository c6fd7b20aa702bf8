// Text without what Windows, terminals and web pages add to it.
#pragma once

#include <string>
#include <string_view>

namespace collsim {

/// UTF-8 with no byte order mark, colour codes, Markdown fences or no-break spaces, and with `\n` for any line end. A
/// shell's prompt becomes a `#` comment on the first line, and goes from the last. Lines keep their numbers.
std::string plain_text(std::string bytes);

/// PowerShell's `>` and Excel's "Unicode text" write UTF-16, and say so in its mark. Nothing is guessed.
bool is_utf16(std::string_view bytes);

}  // namespace collsim
