// The files of scenarios/, which the build embeds in the program.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "sim/core/names.h"

namespace collsim {

struct ScenarioFile {
  std::string_view name;
  std::string_view text;
};

/// In order of name.
std::span<const ScenarioFile> scenario_files();

/// Null if none of `files` is so named.
inline const ScenarioFile* find_bundled(std::span<const ScenarioFile> files, std::string_view name) {
  const auto found = std::ranges::find_if(files, [&](const ScenarioFile& file) { return same_name(file.name, name); });
  return found == files.end() ? nullptr : &*found;
}

}  // namespace collsim
