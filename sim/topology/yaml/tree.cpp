#include "sim/topology/yaml/tree.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"

namespace collsim::yaml {
namespace {

[[noreturn]] void refuse_shape(const Value& value, std::string_view wanted) {
  std::string found = "nothing";
  if (value.is_scalar()) found = fmt::format("'{:.40}'", *value.word.text);
  if (value.shape == Shape::list) found = "a list";
  if (value.shape == Shape::map) found = "keys and values";
  const std::string subject = value.key.text == nullptr ? "" : fmt::format(" for '{}'", *value.key.text);
  throw InputError{value.where(), fmt::format("expected {}{}, but found {}", wanted, subject, found)};
}

}  // namespace

const std::string& Value::text() const {
  if (!is_scalar()) refuse_shape(*this, "a single value");
  return *word.text;
}

std::span<const Value> Value::items() const {
  if (shape != Shape::list) refuse_shape(*this, "a list (like [a, b])");
  return children;
}

std::span<const Value> Value::entries() const {
  if (shape != Shape::map) refuse_shape(*this, "keys and values (like {key: value})");
  return children;
}

const Value* Value::find(std::string_view name) const {
  const std::span<const Value> all = entries();
  const auto found = std::ranges::find_if(all, [&](const Value& entry) { return same_name(*entry.key.text, name); });
  return found == all.end() ? nullptr : &*found;
}

Value* Value::find(std::string_view name) { return const_cast<Value*>(std::as_const(*this).find(name)); }

void Value::become(Value other) {
  other.key = key;
  *this = std::move(other);
}

}  // namespace collsim::yaml
