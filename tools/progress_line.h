// How far a long run has come, on one line of the terminal.
#pragma once

#include <string_view>
#include <thread>

#include "sim/core/progress.h"

namespace collsim {

inline constexpr std::string_view wipe_line = "\r\033[K";

/// Shows the line from a second after it is made until it is destroyed, if standard error is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(const Progress& progress);

 private:
  std::jthread painter_;
};

}  // namespace collsim
