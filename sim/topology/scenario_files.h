// The files of scenarios/, which the build embeds in the program.
#pragma once

#include <span>
#include <string_view>

namespace collsim {

struct ScenarioFile {
  std::string_view name;
  std::string_view text;
};

/// In order of name.
std::span<const ScenarioFile> scenario_files();

}  // namespace collsim
