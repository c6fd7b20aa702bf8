// Carrying out a command, for the program and for Python alike.
#pragma once

#include <functional>
#include <string_view>

#include "tools/command.h"

namespace collsim {

/// Executes the command and writes the file that `--output` names. Then `print` gets the text, unless the file has it.
/// With no `--format`, the file's extension gives that. An input is never written over.
Answer deliver(const Command& command, Arguments arguments, const std::function<void(std::string_view)>& print);

/// What to say in place of std::bad_alloc.
inline constexpr const char* out_of_memory = "out of memory; try fewer ranks, channels or flows, or name one algorithm";

}  // namespace collsim
