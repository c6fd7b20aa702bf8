#include "sim/formats/schedules/json_object.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

using Json = nlohmann::json;

constexpr std::string_view line_key = "\n";
constexpr std::size_t deepest = 16;

/// An object keeps its line, and that of each key that is on another, under keys that start as no user's does.
std::string line_key_of(std::string_view key) { return fmt::format("{}{}", line_key, key); }

/// Builds the tree from the parser's events. The library's own builder can't say where a value came from.
class TreeBuilder final : public Json::json_sax_t {
 public:
  TreeBuilder(const std::string& text, const std::string& path, std::string_view long_list,
              const std::function<std::size_t(const Json&)>& take)
      : text_{text}, path_{path}, long_list_{long_list}, take_{take}, stream_{text} {}

  Json parse() {
    Json::sax_parse(stream_, this, Json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& value) override { return add(value); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool start_object(std::size_t /*size*/) override { return open(Json::object({{line_key, line()}})); }
  bool end_array() override { return add(close()); }

  bool key(string_t& name) override {
    if (name.starts_with(line_key)) throw InputError{{path_, line()}, "a key can't start with a line break"};
    if (open_.back().value.contains(name)) throw InputError{{path_, line()}, fmt::format("'{}' is given twice", name)};
    open_.back().key = name;
    Json& object = open_.back().value;
    if (object[line_key] != line()) object[line_key_of(name)] = line();
    return true;
  }

  bool end_object() override {
    Json object = close();
    if (!is_in_long_list()) return add(std::move(object));
    open_.back().value.push_back(take_(object));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view message = error.what();
    const std::size_t cause = message.find(": ");
    throw InputError{
        {path_, line()},
        fmt::format("this is not valid JSON{}", cause == std::string_view::npos ? "" : message.substr(cause))};
  }

 private:
  struct Open {
    Json value;
    std::string key;
  };

  int line() {
    const std::ptrdiff_t read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    line_ += static_cast<int>(std::count(text_.begin() + std::exchange(counted_, read), text_.begin() + read, '\n'));
    return line_;
  }

  bool is_in_long_list() const {
    return open_.size() > 1 && open_.back().value.is_array() && open_.end()[-2].key == long_list_;
  }

  bool open(Json value) {
    if (open_.size() == deepest) throw InputError{{path_, line()}, "this is nested more deeply than any schedule is"};
    open_.push_back({std::move(value)});
    return true;
  }

  Json close() {
    Json value = std::move(open_.back().value);
    open_.pop_back();
    return value;
  }

  bool add(Json value) {
    if (is_in_long_list())
      throw InputError{{path_, line()}, fmt::format("each of '{}' must be an object, in braces", long_list_)};
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().value.is_array()) {
      open_.back().value.push_back(std::move(value));
    } else {
      open_.back().value[open_.back().key] = std::move(value);
    }
    return true;
  }

  const std::string& text_;
  const std::string& path_;
  std::string_view long_list_;
  const std::function<std::size_t(const Json&)>& take_;
  std::istringstream stream_;
  std::ptrdiff_t counted_ = 0;
  int line_ = 1;
  std::vector<Open> open_;
  Json root_;
};

}  // namespace

JsonObject::JsonObject(const Json& value, const std::string& path, std::string_view what,
                       std::initializer_list<std::string_view> keys)
    : value_{value}, where_{path, value.at(line_key).get<int>()} {
  for (const auto& item : value.items()) {
    if (!item.key().starts_with(line_key) && std::ranges::count(keys, item.key()) == 0)
      refuse_unknown(fmt::format("{} key", what), item.key(), {keys.begin(), keys.size()}, where(item.key()));
  }
}

Location JsonObject::where(std::string_view key) const {
  return {where_.source, value_.value(line_key_of(key), where_.line)};
}

bool JsonObject::flag(std::string_view key) const {
  if (has(key) && !at(key).is_boolean()) throw InputError{where(key), fmt::format("'{}' must be true or false", key)};
  return has(key) && at(key).get<bool>();
}

const Json& JsonObject::at(std::string_view key) const {
  const auto found = value_.find(key);
  if (found == value_.end()) throw InputError{where_, fmt::format("'{}' is missing", key)};
  return *found;
}

int JsonObject::integer(std::string_view key, int least, int most, std::optional<int> otherwise) const {
  return otherwise && !has(key) ? *otherwise : static_cast<int>(parse_integer(text(key), least, most, key, where(key)));
}

std::string JsonObject::text_of(const Json& value, std::string_view key) const {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_unsigned()) return std::to_string(value.get<std::uint64_t>());
  if (value.is_number()) return value.dump();
  throw InputError{where(key), fmt::format("'{}' takes a string or a number, not this {}", key, value.type_name())};
}

const Json& JsonObject::list(std::string_view key) const {
  static const Json empty = Json::array();
  if (!has(key)) return empty;
  if (!at(key).is_array()) throw InputError{where(key), fmt::format("'{}' must be a list, in square brackets", key)};
  return at(key);
}

std::vector<JsonObject> JsonObject::objects(std::string_view key, std::string_view what,
                                            std::initializer_list<std::string_view> keys) const {
  std::vector<JsonObject> found;
  for (const Json& item : list(key)) {
    if (!item.is_object()) throw InputError{where_, fmt::format("each of '{}' must be an object, in braces", key)};
    found.emplace_back(item, where_.source, what, keys);
  }
  return found;
}

Json parse_with_lines(const std::string& text, const std::string& path, std::string_view long_list,
                      const std::function<std::size_t(const Json&)>& take) {
  return TreeBuilder{text, path, long_list, take}.parse();
}

}  // namespace collsim
