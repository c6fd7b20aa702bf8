#include "sim/analysis/sweep/inputs.h"

#include <functional>
#include <system_error>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/text_file.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

constexpr Bytes largest_input = 4_GiB;

/// The program is an input too, so it does not matter that another build may hash differently.
std::string digest_of(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

void collect_values(const yaml::Value& value, std::set<std::string>& words) {
  if (value.is_scalar()) words.insert(value.text());
  for (const yaml::Value& child : value.children) collect_values(child, words);
}

std::set<std::string> values_in(std::string_view text, const fs::path& path) {
  if (path.extension() == ".csv" || path.extension() == ".xml") return {};
  std::set<std::string> words;
  try {
    yaml::Reader reader;
    collect_values(reader.parse(text, path.string()), words);
  } catch (const InputError&) {
    return {};  // Only YAML names other files.
  }
  return words;
}

}  // namespace

void Inputs::add_text(std::string_view text) { digests_ += digest_of(text); }

void Inputs::add_file(const fs::path& path) { add_text(read(path)); }

void Inputs::add_files_named(const std::string& word, const fs::path& folder) {
  std::error_code error;
  fs::path path = folder / word;
  if (fs::is_directory(path, error)) path /= "config.json";  // A model's folder stands for this.
  if (!fs::is_regular_file(path, error) && !fs::is_fifo(path, error)) return;
  // A link to a file finds its neighbours beside the link, so only the folder is resolved.
  if (!followed_.insert(fs::weakly_canonical(fs::absolute(path).parent_path(), error) / path.filename()).second) return;
  const std::string text = read(path);
  add_text(word);
  add_text(text);
  for (const std::string& value : values_in(text, path)) add_files_named(value, path.parent_path());
}

std::string Inputs::fingerprint() const { return digest_of(digests_); }

void Inputs::require_unchanged() const {
  for (const auto& [path, stamp] : files_) {
    if (stamp_of(path) != stamp) throw InputError{{path.string()}, "the file changed during the sweep; run it again"};
  }
}

Inputs::Stamp Inputs::stamp_of(const fs::path& path) {
  std::error_code is_gone;
  return {fs::last_write_time(path, is_gone), fs::file_size(path, is_gone)};
}

std::string Inputs::read(const fs::path& path) {
  if (std::error_code error; fs::is_fifo(path, error))
    throw InputError{{path.string()}, "a sweep reads its files once for each design, so save this pipe to a file"};
  files_.try_emplace(path, stamp_of(path));
  return read_text_file(path.string(), largest_input);
}

}  // namespace collsim
