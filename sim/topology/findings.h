// What a file leaves unsaid, and what in it deserves a second look.
#pragma once

#include <string>
#include <vector>

namespace collsim {

/// A figure that times depend on, and that the file does not give.
struct Gap {
  std::string what;     ///< Such as "the GPU model".
  std::string setting;  ///< For `--set`, with the value that stands in for it: "gpu=h100".

  bool operator==(const Gap&) const = default;
};

struct Findings {
  std::string format;        ///< Such as "ibnetdiscover"; empty for our own.
  std::vector<Gap> missing;  ///< No time is given until the user sets these.
  std::vector<Gap> assumed;  ///< These have a likely value, and get a warning.
  std::vector<std::string> odd;
};

}  // namespace collsim
