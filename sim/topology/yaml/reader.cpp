// Builds the tree from yaml-cpp's events, which costs a fraction of the time and memory of YAML::Node.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include <boost/interprocess/streams/bufferstream.hpp>
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include "sim/core/text_file.h"
#include "sim/topology/yaml/tree.h"

namespace collsim::yaml {
namespace {

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t most_keys_in_map = 1000;
/// Aliases may add this many values, and one more for each byte of the file.
constexpr std::int64_t alias_allowance = 500'000;

[[noreturn]] void refuse_nesting(const Location& where) {
  throw InputError{where, fmt::format("lists and maps are nested deeper than the limit of {}", deepest_nesting)};
}

/// yaml-cpp holds every token back until its brackets close, so it would fill the memory before the first event.
/// The margin is for brackets in comments and names.
void check_open_brackets(std::string_view text, const std::string& source) {
  constexpr int most_open = 100'000;
  int open = 0;
  int line = 1;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if ((letter == ']' || letter == '}') && open > 0) --open;
    if ((letter == '[' || letter == '{') && ++open > most_open) refuse_nesting({source, line});
  }
}

/// The first line, from 1, that has a tab in its indentation.
std::optional<int> line_indented_by_tab(std::string_view text) {
  int line = 1;
  bool indenting = true;
  bool tabbed = false;
  for (const char letter : text) {
    if (letter == '\n') {
      ++line;
      indenting = true;
      tabbed = false;
    } else if (indenting && letter == '\t') {
      tabbed = true;
    } else if (indenting && letter != ' ') {
      if (tabbed && letter != '#' && letter != '\r') return line;
      indenting = false;
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse_syntax(const YAML::Exception& error, std::string_view text, const std::string& source) {
  const Location where{source, error.mark.line + 1, error.mark.column + 1};
  if (const std::optional<int> line = line_indented_by_tab(text); line && *line <= where.line) {
    throw InputError{{source, *line}, "this line is indented with a tab; YAML allows only spaces there"};
  }
  throw InputError{where, fmt::format("this is not valid YAML: {}", error.msg)};
}

/// Word processors curl quotes, and YAML would take those for part of the value.
std::optional<std::string> between_curly_quotes(std::string_view text) {
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>{"“", "”"}, {"‘", "’"}}) {
    if (text.starts_with(open) && text.ends_with(close))
      return std::string{text.substr(open.size(), text.size() - open.size() - close.size())};
  }
  return std::nullopt;
}

/// Replaces `<<: *defaults` by those entries of the defaults that the map lacks.
void expand_merge_key(Value& map) {
  Value* const entry = map.find("<<");
  if (entry == nullptr) return;
  const Value merged = std::move(*entry);
  map.children.erase(map.children.begin() + (entry - map.children.data()));
  for (const Value& defaults : merged.shape == Shape::list ? merged.items() : std::span{&merged, 1}) {
    for (const Value& offered : defaults.entries()) {
      if (map.find(*offered.key.text) == nullptr) map.children.push_back(offered);
    }
  }
}

}  // namespace

class Reader::Builder : public YAML::EventHandler {
 public:
  Builder(Reader& reader, const std::string& source, std::size_t bytes)
      : reader_{&reader},
        source_{reader.keep(source)},
        root_{.word = {reader.keep(""), source_}},
        copies_left_{alias_allowance + static_cast<std::int64_t>(bytes)} {}

  Value take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({.word = word("", mark)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const std::optional<std::string> quoted = tag == "?" ? between_curly_quotes(text) : text;
    finish({.word = word(quoted.value_or(text), mark), .shape = quoted ? Shape::quoted_scalar : Shape::plain_scalar},
           anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Location where{*source_, mark.line + 1, mark.column + 1};
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError{where, "this alias is inside the value that it names"};
    finish(copy_of(found->second, where), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Shape::list, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Shape::map, mark, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  struct OpenValue {
    Value value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Word> key;  ///< Of the entry whose value comes next.
  };

  Word word(const std::string& text, const YAML::Mark& mark) {
    return {reader_->keep(text), source_, mark.line + 1, mark.column + 1};
  }

  void open(Shape shape, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{.word = word("", mark), .shape = shape}, anchor});
    if (open_.size() > deepest_nesting) refuse_nesting(open_.back().value.where());
  }

  void close() {
    OpenValue closed = std::move(open_.back());
    open_.pop_back();
    if (closed.value.shape == Shape::map) expand_merge_key(closed.value);
    closed.value.children.shrink_to_fit();
    finish(std::move(closed.value), closed.anchor);
  }

  void finish(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = copy_of(value, value.where());
    if (open_.empty()) return finish_document(std::move(value));
    OpenValue& parent = open_.back();
    if (parent.value.shape == Shape::map && !parent.key) {
      check_key(value, parent.value);
      parent.key = value.word;
      return;
    }
    value.key = std::exchange(parent.key, std::nullopt).value_or(Word{});
    parent.value.children.push_back(std::move(value));
  }

  void finish_document(Value value) {
    if (root_.shape == Shape::null && value.shape != Shape::null) {
      root_ = std::move(value);
    } else if (value.shape != Shape::null) {
      throw InputError{value.where(), "a second YAML document starts here; a file may hold only one"};
    }
  }

  static void check_key(const Value& key, const Value& map) {
    if (!key.is_scalar()) throw InputError{key.where(), "expected the name of a key here"};
    if (const Value* earlier = map.find(key.text())) {
      throw InputError{key.where(),
                       fmt::format("key '{}' is repeated; it is first on line {}", key.text(), earlier->key.line)};
    }
    if (map.children.size() >= most_keys_in_map) {
      throw InputError{key.where(), fmt::format("this map has more keys than the limit of {}", most_keys_in_map)};
    }
  }

  Value copy_of(const Value& value, const Location& where) {
    charge_for(value, open_.size(), where);
    return value;
  }

  void charge_for(const Value& value, std::size_t depth, const Location& where) {
    if (depth > deepest_nesting) refuse_nesting(where);
    if (--copies_left_ < 0) {
      throw InputError{where, fmt::format("aliases grow the file past the limit of {} values, plus one for each byte",
                                          alias_allowance)};
    }
    for (const Value& child : value.children) charge_for(child, depth + 1, where);
  }

  Reader* reader_;
  const std::string* source_;
  Value root_;
  std::vector<OpenValue> open_;
  std::unordered_map<YAML::anchor_t, Value> anchors_;
  std::int64_t copies_left_;
};

Value Reader::parse(std::string_view text, const std::string& source) {
  check_file_size(text.size(), largest_file, source);
  check_open_brackets(text, source);
  boost::interprocess::ibufferstream stream{text.data(), text.size()};
  Builder builder{*this, source, text.size()};
  try {
    YAML::Parser parser{stream};
    // Not a loop: at a stray comma, yaml-cpp finds empty documents for ever.
    if (parser.HandleNextDocument(builder) && parser.HandleNextDocument(builder) && parser) {
      throw InputError{{source}, "there is more after the YAML document; a file may hold only one"};
    }
  } catch (const YAML::Exception& error) {
    refuse_syntax(error, text, source);
  }
  return builder.take_root();
}

Value Reader::read_file(const std::string& path) { return parse(read_text_file(path, largest_file), path); }

Value Reader::scalar(const std::string& text, const std::string& source) {
  return {.word = {keep(text), keep(source)}, .shape = Shape::quoted_scalar};
}

}  // namespace collsim::yaml
