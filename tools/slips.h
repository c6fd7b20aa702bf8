// What a user probably meant by a command line that is refused.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/command.h"

namespace collsim {

/// Each gives a clause to end the refusal with, from "; " on, or nothing if it has no guess.

/// `given` has its dashes. `all` are the program's commands.
std::string advice_on_option(std::string_view given, const Command& command, std::span<const Command> all);

/// For an operand too many. `before` is the option's value that it follows, if it follows one.
std::string advice_on_word(const std::string& word, const std::optional<Value>& before, const Command& command,
                           const Arguments& arguments);

/// For a refusal that may be about an option's value. Such a value is sometimes right, so it is not refused on sight.
std::string advice_on_value(std::string_view refusal, const Arguments& arguments);

}  // namespace collsim
