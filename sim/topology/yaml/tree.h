// YAML as a light tree that remembers where each value was written.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/units.h"

namespace collsim::yaml {

/// Reading takes 12 bytes of memory for each byte, or 38 if it is all within brackets, as JSON is.
inline constexpr Bytes largest_file = 256_MiB;

/// A piece of text, and where it stands. The strings belong to a Reader.
struct Word {
  const std::string* text = nullptr;
  const std::string* source = nullptr;
  int line = 0;
  int column = 0;

  Location where() const { return {*source, line, column}; }
};

enum class Shape : std::uint8_t { null, plain_scalar, quoted_scalar, list, map };

struct Value {
  Word key;   ///< Set if this is an entry of a map.
  Word word;  ///< Its text is empty unless this is a scalar.
  Shape shape = Shape::null;
  std::vector<Value> children;

  Location where() const { return word.where(); }
  bool is_scalar() const { return shape == Shape::plain_scalar || shape == Shape::quoted_scalar; }

  /// Each of these three throws an InputError if the value has another shape.
  const std::string& text() const;
  std::span<const Value> items() const;
  std::span<const Value> entries() const;

  /// The entry of a map, by a key in any letter case; null if there is none.
  const Value* find(std::string_view name) const;
  Value* find(std::string_view name);
  /// Takes on the content and location of `other`, under this value's own key.
  void become(Value other);
};

/// Owns the text of the values that it makes, each distinct string once, and so must outlive them.
class Reader {
 public:
  /// One document, with aliases and merge keys expanded. Refuses repeated keys, deep nesting and alias growth.
  Value parse(std::string_view text, const std::string& source);
  Value read_file(const std::string& path);
  /// A value from outside any file, such as an option.
  Value scalar(const std::string& text, const std::string& source);

 private:
  class Builder;

  const std::string* keep(const std::string& text) { return &*strings_.insert(text).first; }

  std::unordered_set<std::string> strings_;
};

}  // namespace collsim::yaml
