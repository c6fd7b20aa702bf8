// Choosing by name: algorithms, routings, formats, keys.
#pragma once

#include <array>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"

namespace collsim {

/// Whether two names are the same but for letter case, and `_` or a space for `-`.
bool same_name(std::string_view a, std::string_view b);

/// Throws "unknown `what` '`given`'; choose one of: ...". A long list is cut short.
[[noreturn]] void refuse_unknown(std::string_view what, std::string_view given,
                                 std::span<const std::string_view> choices, const Location& where);

/// One row of a table that names the values of an enumeration.
template <typename Value>
struct Named {
  std::string_view name;
  Value value;
};

/// The `name` of each row.
template <typename Table>
std::vector<std::string_view> names_in(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

/// The row whose `name` is `given`. `what` is the word for such a thing in the error, such as "routing".
template <typename Table>
const auto& row_named(const Table& table, std::string_view given, std::string_view what, const Location& where) {
  for (const auto& row : table) {
    if (same_name(row.name, given)) return row;
  }
  refuse_unknown(what, given, names_in(table), where);
}

/// The `name` of the row that has this `value`.
template <typename Table, typename Value>
std::string_view name_of(const Table& table, Value value) {
  for (const auto& row : table) {
    if (row.value == value) return row.name;
  }
  throw std::logic_error{"a value is missing from its table of names"};
}

}  // namespace collsim
