#include "sim/formats/traces/loose_json.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/topology/size_limits.h"

namespace collsim::traces {

const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  const auto found = object.find(key);
  return found != object.end() ? *found : none;
}

const Json& first_of(const Json& list) { return list.is_array() && !list.empty() ? list.front() : list; }

std::string_view text_of(const Json& value) {
  return value.is_string() ? std::string_view{value.get_ref<const std::string&>()} : std::string_view{};
}

std::string name_in(const Json& value) { return value.is_number() ? value.dump() : std::string{text_of(value)}; }

std::optional<double> number_in(const Json& value) {
  if (value.is_number()) return value.get<double>();
  const std::string_view text = text_of(value);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && rest == text.end() ? std::optional{number} : std::nullopt;
}

double number_of(const Json& value) { return number_in(value).value_or(0); }

std::int64_t id_of(const Json& value) { return std::llround(number_of(value)); }

int count_of(const Json& value) { return static_cast<int>(std::clamp<std::int64_t>(id_of(value), 0, most_ranks)); }

std::string list_text(const Json& list) {
  if (!list.is_array()) return std::string{text_of(list)};
  std::string text;
  for (const Json& item : list) text += name_in(item) + ',';
  return text;
}

}  // namespace collsim::traces
