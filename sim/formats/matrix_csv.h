// The sizes of an uneven all-to-all, from a square sheet: a row for each sender and a column for each receiver.
#pragma once

#include <string>
#include <string_view>

#include "sim/schedule/size_matrix.h"

namespace collsim {

inline constexpr int most_matrix_ranks = 4096;

/// Passes over a title, empty rows and columns, and labels. At least one size is above 0.
SizeMatrix load_matrix(const std::string& path);

/// `source` stands for the file's name in errors.
SizeMatrix parse_matrix(std::string_view text, const std::string& source);

}  // namespace collsim
