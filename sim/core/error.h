// The error that users see.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace collsim {

/// Where a piece of input came from: a place in a file, or an option such as `--set nodes=0`.
struct Location {
  std::string source;
  int line = 0;    ///< From 1; 0 if the source has no lines.
  int column = 0;  ///< From 1; 0 if not known.
};

/// Bad input, or a request that can't be met. The message gives the cause and, where there are any, the valid choices.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error{cause} {}
  /// Reads "cluster.yaml:12:9: cause".
  InputError(const Location& where, std::string_view cause);
};

}  // namespace collsim
