#include "sim/core/plain_text.h"

#include <algorithm>
#include <string_view>

#include <boost/locale/encoding_utf.hpp>

namespace collsim {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string as_utf8(std::string bytes) {
  if (!is_utf16(bytes)) return bytes;
  const std::size_t high = bytes.front() == '\xFF' ? 1 : 0;
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) * 256 +
                                   static_cast<unsigned char>(bytes[at + 1 - high]));
  return boost::locale::conv::utf_to_utf<char>(units);
}

/// What the first `length` bytes of some text become.
struct Edit {
  std::size_t length = 1;
  std::string_view replacement;
};

bool may_need_edit(char letter) {
  return letter == '\r' || letter == '\x1b' || letter == '\x1a' || letter == '`' ||
         static_cast<unsigned char>(letter) > 127;
}

Edit edit_at(std::string_view text) {
  const auto through = [&](std::size_t last) { return std::min(last, text.size() - 1) + 1; };
  // Programs that write CRLF to a file in text mode on Windows get two CRs.
  if (text.starts_with("\r\n") || text.starts_with("\r\r\n") || text == "\x1a") return {};
  if (text.starts_with('\r')) return {1, "\n"};
  if (text.starts_with("\x1b[")) return {through(text.find_first_not_of("0123456789;?", 2))};
  if (text.starts_with("\x1b]")) {  // The title of the terminal's window.
    const std::size_t end = text.find_first_of("\a\n\x1b", 1);
    if (end != none && text[end] == '\a') return {end + 1};
  }
  if (text.starts_with("\uFEFF") || text.starts_with("\u200B")) return {3};
  if (text.starts_with("\u00A0")) return {2, " "};
  if (text.starts_with("\u202F")) return {3, " "};
  return {1, text.substr(0, 1)};
}

/// In place, as a file may be gigabytes long.
void apply_edits(std::string& text) {
  auto written = text.begin();
  for (auto read = text.begin(); read != text.end();) {
    if (!may_need_edit(*read)) {
      *written++ = *read++;
      continue;
    }
    const std::string_view rest{read, text.end()};
    const bool is_fence = rest.starts_with("```") && (written == text.begin() || written[-1] == '\n');
    const Edit edit = is_fence ? Edit{std::min(rest.find_first_of("\r\n"), rest.size())} : edit_at(rest);
    for (const char letter : edit.replacement) *written++ = letter;
    read += static_cast<std::ptrdiff_t>(edit.length);
  }
  text.erase(written, text.end());
}

/// Of `$`, `(base) me@host:~$`, `[me@host dir]#` or `PS C:\dir>` at the start of a line; 0 if there is none.
std::size_t prompt_length(std::string_view line) {
  if (line.starts_with('(')) {
    const std::size_t end = line.find(") ") + 2;
    const std::size_t rest = end > 1 && !line.substr(end).starts_with('(') ? prompt_length(line.substr(end)) : 0;
    return rest > 0 ? end + rest : 0;
  }
  const std::size_t sign = line.find_first_of("$#>%,;\t");
  if (sign == none || std::string_view{",;\t"}.find(line[sign]) != none) return 0;
  if (sign + 1 < line.size() && line[sign + 1] != ' ') return 0;
  const bool names_host = line.find('@') < std::min(sign, line.find(' '));
  return names_host || line.starts_with('$') || line.starts_with("PS ") ? sign + 1 : 0;
}

/// The command stays, as that of a benchmark says what was run.
void set_prompts_aside(std::string& text) {
  const std::size_t end = text.find_last_not_of(" \n") + 1;
  if (end == 0) return;
  const std::size_t last = text.rfind('\n', end - 1) + 1;
  if (prompt_length(std::string_view{text}.substr(last, end - last)) == end - last) text.erase(last);

  const std::size_t first = std::min(text.find_first_not_of('\n'), text.size());
  if (prompt_length(std::string_view{text}.substr(first, text.find('\n', first) - first)) > 0) text.insert(first, "# ");
}

}  // namespace

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string plain_text(std::string bytes) {
  std::string text = as_utf8(std::move(bytes));
  apply_edits(text);
  set_prompts_aside(text);
  return text;
}

}  // namespace collsim
