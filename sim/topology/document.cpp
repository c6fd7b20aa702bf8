#include "sim/topology/document.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/core/names.h"
#include "sim/core/spelling.h"
#include "sim/topology/scenario_files.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_chain = 16;

/// A file adds to these lists of the one that it extends. Any other list replaces the inherited one.
constexpr auto growing_lists =
    std::to_array<std::string_view>({"devices", "switches", "links", "striped", "cut", "degrade", "late", "slow"});

/// Maps merge key by key, but a fabric that names its shape starts afresh, as each shape has keys of its own.
void merge(yaml::Value& base, yaml::Value changes) {
  if (base.shape != yaml::Shape::map || changes.shape != yaml::Shape::map || changes.find("shape") != nullptr) {
    base = std::move(changes);
    return;
  }
  for (yaml::Value& change : changes.children) {
    if (yaml::Value* inherited = base.find(*change.key.text)) {
      merge(*inherited, std::move(change));
    } else {
      base.children.push_back(std::move(change));
    }
  }
}

void prepend_inherited_items(yaml::Value& base, yaml::Value& root) {
  for (const std::string_view key : growing_lists) {
    yaml::Value* inherited = base.find(key);
    yaml::Value* own = root.find(key);
    if (inherited == nullptr || own == nullptr) continue;
    if (inherited->shape != yaml::Shape::list || own->shape != yaml::Shape::list) continue;
    own->children.insert(own->children.begin(), std::make_move_iterator(inherited->children.begin()),
                         std::make_move_iterator(inherited->children.end()));
  }
}

class DocumentReader {
 public:
  explicit DocumentReader(yaml::Reader& reader) : reader_{&reader} {}

  /// A path is taken from `folder`.
  Document open(const std::string& scenario_or_path, const fs::path& folder, const Location& where) {
    if (const ScenarioFile* scenario = find_bundled(scenario_files(), scenario_or_path)) {
      Document document = parse(scenario->text, fmt::format("{}.yaml", scenario->name));
      document.bases.clear();
      return document;
    }
    const fs::path path = folder / scenario_or_path;
    if (std::error_code unreadable; !fs::exists(path, unreadable)) {
      throw InputError{where, fmt::format("unknown topology '{}'; give the path of a file, or choose one of: {}{}",
                                          path.string(), fmt::join(names_in(scenario_files()), ", "),
                                          did_you_mean(scenario_or_path, names_in(scenario_files())))};
    }
    enter(path, where);
    return complete(reader_->read_file(path), path);
  }

  Document parse(std::string_view text, const std::string& source) {
    return complete(reader_->parse(text, source), source);
  }

  Document adopt(yaml::Value root, const std::string& source) { return complete(std::move(root), source); }

 private:
  void enter(const fs::path& path, const Location& where) {
    std::error_code not_comparable;
    const bool seen = std::ranges::any_of(
        chain_, [&](const std::string& earlier) { return fs::equivalent(earlier, path, not_comparable); });
    chain_.push_back(path);
    if (seen)
      throw InputError{where, fmt::format("files extend each other in a circle: {}", fmt::join(chain_, " -> "))};
    if (chain_.size() > longest_chain) {
      throw InputError{where, fmt::format("files extend each other deeper than the limit of {}", longest_chain)};
    }
  }

  Document complete(yaml::Value root, const fs::path& path) {
    if (root.shape == yaml::Shape::null) throw InputError{{path}, "the file is empty"};
    take_version(root);
    const std::optional<yaml::Value> parameters = take(root, "parameters");
    const std::optional<yaml::Value> extends = take(root, "extends");
    yaml::Value name = take(root, "name").value_or(reader_->scalar(path.stem(), path));
    name.key = reader_->scalar("name", path).word;
    root.children.push_back(std::move(name));

    Document document;
    if (extends) {
      document = open(extends->text(), path.parent_path(), extends->where());
      if (const yaml::Value* base = document.root.find("name"); base != nullptr && base->is_scalar())
        document.bases.insert(document.bases.begin(), base->text());
      document.root.word = root.word;
      prepend_inherited_items(document.root, root);
    }
    merge(document.root, std::move(root));
    document.parameters.declare(parameters ? parameters->entries() : std::span<const yaml::Value>{}, document.root);
    return document;
  }

  yaml::Reader* reader_;
  std::vector<std::string> chain_;  ///< The files opened so far, each extended by the one before.
};

}  // namespace

Document read_document(yaml::Reader& reader, const std::string& scenario_or_path) {
  return DocumentReader{reader}.open(scenario_or_path, {}, {});
}

Document parse_document(yaml::Reader& reader, std::string_view text, const std::string& source_name) {
  return DocumentReader{reader}.parse(text, source_name);
}

Document adopt_document(yaml::Reader& reader, yaml::Value root, const std::string& source_name) {
  return DocumentReader{reader}.adopt(std::move(root), source_name);
}

}  // namespace collsim
