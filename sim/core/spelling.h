// Guessing which name a user meant.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace collsim {

/// In lower case, with no dashes, underscores or spaces.
std::string letters_of(std::string_view name);

/// "; did you mean 'a' or 'b'?", or nothing if no few choices stand out. A slip of the fingers is nearest, then a part
/// of a name, as "algo" is, and then an abbreviation, as "cnt" is.
std::string did_you_mean(std::string_view given, std::span<const std::string_view> choices);

}  // namespace collsim
