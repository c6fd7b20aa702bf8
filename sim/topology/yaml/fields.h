// Reading keys and typed values out of the YAML tree. Each error is an InputError at the value.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "sim/core/names.h"
#include "sim/core/units.h"
#include "sim/topology/yaml/tree.h"

namespace collsim::yaml {

/// A map that has only known keys. A key with no value counts as absent.
class Fields {
 public:
  Fields(const Value& map, std::initializer_list<std::string_view> keys);

  Location where() const { return map_->where(); }
  /// Null if absent.
  const Value* find(std::string_view key) const;
  const Value& required(std::string_view key) const;
  /// None if absent.
  std::span<const Value> items(std::string_view key) const;
  bool flag(std::string_view key) const;

 private:
  const Value* map_;
};

/// Removes an entry from a map. None if it is absent or has no value.
std::optional<Value> take(Value& map, std::string_view key);
/// Removes a file's `version`, and refuses one that is too new. It must come before any other key is read.
void take_version(Value& file);

bool parse_flag(std::string_view text, const Location& where);
int read_integer(const Value& value, int least, int most, std::string_view what);
/// A whole number from 1 to `most`, which errors call by its key.
int read_count(const Value& value, int most);
Bandwidth read_rate(const Value& value);
Duration read_time(const Value& value);

template <typename Table>
auto read_choice(const Value& value, const Table& table, std::string_view what) {
  return row_named(table, value.text(), what, value.where()).value;
}

}  // namespace collsim::yaml
