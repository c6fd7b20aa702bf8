#include "sim/core/escaping.h"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

namespace collsim {

std::string as_utf8(std::string text) {
  using Json = nlohmann::json;
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  return Json::parse(Json(std::move(text)).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

std::string on_one_line(std::string text) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == '\x7f'; };
  std::ranges::replace_if(text, is_control, ' ');
  return as_utf8(std::move(text));
}

std::string comment_line(std::string text) { return "# " + on_one_line(std::move(text)) + '\n'; }

std::string as_shell_word(std::string_view text) {
  constexpr std::string_view harmless = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=./:,@%";
  // In zsh, a word that starts with = is the path of a program.
  if (!text.empty() && !text.starts_with('=') && text.find_first_not_of(harmless) == std::string_view::npos)
    return std::string{text};
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string{R"('\'')"} : std::string{letter};
  return word + "'";
}

}  // namespace collsim
