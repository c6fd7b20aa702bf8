// The finished rows of a sweep, on disk.
#pragma once

#include <filesystem>
#include <optional>

#include "sim/analysis/sweep/inputs.h"
#include "sim/analysis/sweep/outcome.h"

namespace collsim {

/// Each row is a file, which appears in one step. So threads, processes and machines can share a journal with no lock,
/// and any of them can be killed at any moment.
class Journal {
 public:
  /// Uses a folder under `parent` that is named for the inputs. Throws an InputError if that can't be made.
  Journal(const std::filesystem::path& parent, Inputs inputs);

  /// In the user's cache folder, from which it clears sweeps that were abandoned long ago. None, after a warning, if
  /// that can't be written.
  static std::optional<Journal> in_cache(Inputs inputs);

  /// An absolute path.
  const std::filesystem::path& folder() const { return folder_; }
  /// None if it is missing or damaged.
  std::optional<DesignOutcome> load(std::size_t design) const;
  /// Throws an InputError if the inputs have changed or the row can't be written. In the cache, that only warns.
  void save(std::size_t design, const DesignOutcome& outcome) const;
  void discard() const;

 private:
  std::filesystem::path path_of(std::size_t design) const;

  Inputs inputs_;
  std::filesystem::path folder_;
  bool is_cache_ = false;
};

}  // namespace collsim
