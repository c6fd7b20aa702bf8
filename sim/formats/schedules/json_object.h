// JSON whose errors name the file and the line. It brings in a heavy header, so only this folder's sources include it.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "sim/core/error.h"

namespace collsim {

/// An object of a document from `parse_with_lines`. Each error is an InputError at the key, or else at its first line.
class JsonObject {
 public:
  /// Refuses other keys than these. `what` is the word for such an object.
  JsonObject(const nlohmann::json& value, const std::string& path, std::string_view what,
             std::initializer_list<std::string_view> keys);

  const Location& where() const { return where_; }
  /// The line of that key.
  Location where(std::string_view key) const;
  bool has(std::string_view key) const { return value_.contains(key); }
  /// With no `otherwise`, the key must be there.
  int integer(std::string_view key, int least, int most, std::optional<int> otherwise = {}) const;
  /// False if the key is absent.
  bool flag(std::string_view key) const;
  /// A string, or a number as it is written.
  std::string text(std::string_view key) const { return text_of(at(key), key); }
  std::string text_of(const nlohmann::json& value, std::string_view key) const;
  /// Empty if the key is absent.
  const nlohmann::json& list(std::string_view key) const;
  std::vector<JsonObject> objects(std::string_view key, std::string_view what,
                                  std::initializer_list<std::string_view> keys) const;

 private:
  const nlohmann::json& at(std::string_view key) const;

  const nlohmann::json& value_;
  Location where_;
};

/// Comments are allowed. Each object in a list called `long_list` goes to `take` as it is read, and leaves only the
/// number that `take` gives; so a million of them need no tree.
nlohmann::json parse_with_lines(const std::string& text, const std::string& path, std::string_view long_list,
                                const std::function<std::size_t(const nlohmann::json&)>& take);

}  // namespace collsim
