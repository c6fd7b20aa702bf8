// What a file leaves unsaid, and what in it deserves a second look.
#pragma once

#include <string>
#include <vector>

namespace collsim {

/// A figure that times depend on, and that the file does not give.
struct Gap {
  std::string what;     ///< Such as "the GPU model".
  std::string setting;  ///< For `--set`, with the value that stands in for it: "gpu=h100". Empty if there is none.
};

struct Oddity {
  std::string what;                ///< Such as "cables slower than most".
  std::vector<std::string> parts;  ///< That it is true of.
};

struct Findings {
  std::string format;        ///< Such as "ibnetdiscover"; empty for our own.
  std::string machine;       ///< The scenario that lends its latencies and costs, if any.
  std::vector<Gap> missing;  ///< No time is given until the user sets these.
  std::vector<Gap> assumed;  ///< These have a likely value, and get a warning.
  std::vector<Oddity> odd;
};

/// "--set gpu=h100 (the GPU model)".
std::string describe(const Gap& gap);
std::string describe(const std::vector<Gap>& gaps);

}  // namespace collsim
