// The version of the files that are in formats of our own.
#pragma once

#include <string_view>

#include "sim/core/error.h"

namespace collsim {

/// What we write, and the newest that we read. A file that names none has version 1. Each version has samples in
/// tests/stored, which must open for ever.
inline constexpr int file_version = 1;

/// Refuses a version from a later release, whose keys may mean what we don't know.
void check_file_version(std::string_view version, const Location& where);

}  // namespace collsim
