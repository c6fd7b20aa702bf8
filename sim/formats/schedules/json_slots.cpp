#include <algorithm>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/formats/schedules/file_limits.h"
#include "sim/formats/schedules/json_format.h"
#include "sim/schedule/address.h"

namespace collsim {

SlotList parse_slots(std::string_view text, const Location& where) {
  SlotList slots;
  const std::size_t numbers = std::min(text.find_first_of("-0123456789"), text.size());
  if (const std::string word = boost::trim_copy(std::string{text.substr(0, numbers)}); !word.empty())
    slots.buffer = row_named(buffer_names, word, "buffer", where).value;
  if (numbers == text.size()) return slots;

  const auto slot_in = [&](const std::string& digits, std::int32_t least) {
    return static_cast<std::int32_t>(
        parse_integer(boost::trim_copy(digits), least, most_slots_verified, "a slot", where));
  };
  std::vector<std::string> items;
  for (const std::string& item : boost::split(items, text.substr(numbers), boost::is_any_of(","))) {
    const std::size_t dash = item.find('-', 1);
    const std::int32_t first = slot_in(item.substr(0, dash), 0);
    slots.ranges.push_back({first, 1 + (dash == std::string::npos ? first : slot_in(item.substr(dash + 1), first))});
  }
  return slots;
}

std::string slots_text(const SlotList& slots) {
  std::string text;
  for (const IndexRange& range : slots.ranges) {
    text += fmt::format("{}{}", text.empty() ? "" : ",", range.first);
    if (range.size() > 1) text += fmt::format("-{}", range.end - 1);
  }
  return slots.buffer == Buffer::output ? text : fmt::format("{} {}", name_of(buffer_names, slots.buffer), text);
}

}  // namespace collsim
