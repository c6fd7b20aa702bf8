// Reading a whole file.
#pragma once

#include <cstdint>
#include <string>

#include "sim/core/units.h"

namespace collsim {

/// As `plain_text`. Throws an InputError if the file, which may be a pipe, can't be read or is larger than `limit`.
std::string read_text_file(const std::string& path, Bytes limit);

/// The same limit, for text that is already in memory.
void check_file_size(std::uintmax_t size, Bytes limit, const std::string& path);

}  // namespace collsim
