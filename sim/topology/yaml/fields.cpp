#include "sim/topology/yaml/fields.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/core/file_version.h"
#include "sim/core/quantity_text.h"

namespace collsim::yaml {

Fields::Fields(const Value& map, std::initializer_list<std::string_view> keys) : map_{&map} {
  for (const Value& entry : map.entries()) {
    const std::string& given = *entry.key.text;
    if (std::ranges::any_of(keys, [&](std::string_view key) { return same_name(key, given); })) continue;
    if (given.find(':') != std::string::npos) {
      throw InputError{entry.key.where(), fmt::format("'{}' needs a space after its colon", given)};
    }
    refuse_unknown("key", given, keys, entry.key.where());
  }
}

const Value* Fields::find(std::string_view key) const {
  const Value* value = map_->find(key);
  return value == nullptr || value->shape == Shape::null ? nullptr : value;
}

const Value& Fields::required(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) throw InputError{where(), fmt::format("'{}' is missing", key)};
  return *value;
}

std::span<const Value> Fields::items(std::string_view key) const {
  const Value* list = find(key);
  return list == nullptr ? std::span<const Value>{} : list->items();
}

bool Fields::flag(std::string_view key) const {
  const Value* value = find(key);
  return value != nullptr && parse_flag(value->text(), value->where());
}

std::optional<Value> take(Value& map, std::string_view key) {
  Value* entry = map.find(key);
  if (entry == nullptr) return std::nullopt;
  Value taken = std::move(*entry);
  map.children.erase(map.children.begin() + (entry - map.children.data()));
  return taken.shape == Shape::null ? std::nullopt : std::optional{std::move(taken)};
}

void take_version(Value& file) {
  if (const std::optional<Value> version = take(file, "version")) check_file_version(version->text(), version->where());
}

bool parse_flag(std::string_view text, const Location& where) {
  static constexpr std::array<Named<bool>, 8> truths{{{"true", true},
                                                      {"false", false},
                                                      {"on", true},
                                                      {"off", false},
                                                      {"yes", true},
                                                      {"no", false},
                                                      {"1", true},
                                                      {"0", false}}};
  return row_named(truths, text, "value", where).value;
}

int read_integer(const Value& value, int least, int most, std::string_view what) {
  return static_cast<int>(parse_integer(value.text(), least, most, what, value.where()));
}

int read_count(const Value& value, int most) {
  return read_integer(value, 1, most, value.key.text == nullptr ? "count" : std::string_view{*value.key.text});
}

Bandwidth read_rate(const Value& value) { return parse_rate(value.text(), value.where()); }

Duration read_time(const Value& value) { return parse_time(value.text(), value.where()); }

}  // namespace collsim::yaml
