#include "sim/core/file_version.h"

#include <limits>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim {

void check_file_version(std::string_view version, const Location& where) {
  const std::int64_t number = parse_integer(version, 1, std::numeric_limits<int>::max(), "the format's version", where);
  if (number <= file_version) return;
  throw InputError{where, fmt::format("this file is in version {} of its format, and this collsim reads up to version "
                                      "{}; install a newer collsim",
                                      number, file_version)};
}

}  // namespace collsim
