// All that a sweep's rows depend on, so that none is taken up again after a change.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace collsim {

class Inputs {
 public:
  void add_text(std::string_view text);
  /// Refuses a pipe, which only one design could read.
  void add_file(const std::filesystem::path& path);
  /// The file that `word` names, if any, and in turn each that a value in it names, as `extends` and `model` do. To
  /// take in a file too many is harmless, so this knows no keys.
  void add_files_named(const std::string& word, const std::filesystem::path& folder = {});

  /// 16 hexadecimal digits.
  std::string fingerprint() const;
  /// Throws an InputError if a file was written to since it was added.
  void require_unchanged() const;

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  static Stamp stamp_of(const std::filesystem::path& path);
  std::string read(const std::filesystem::path& path);

  std::string digests_;
  std::map<std::filesystem::path, Stamp> files_;
  std::set<std::filesystem::path> followed_;
};

}  // namespace collsim
