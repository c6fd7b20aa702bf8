// Every parser of ours, behind one signature.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace collsim::fuzz {

struct Parser {
  std::string_view name;  ///< Also that of its folder in fuzz/inputs.
  void (*read)(const std::string& bytes);
};

std::span<const Parser> parsers();

/// Returns whether the parser took the input, and false for an InputError. Any other outcome is a fault.
bool accepts(const Parser& parser, const std::string& bytes);

}  // namespace collsim::fuzz
