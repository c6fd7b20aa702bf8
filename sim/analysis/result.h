// What one simulation found.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/spread.h"
#include "sim/core/units.h"

namespace collsim {

/// Where a real machine's time will probably fall.
struct Likely {
  Duration low;
  Duration high;
  std::string unmeasured;  ///< What no measurement covers, such as "TCP"; empty if measurements back the range.
};

struct Result {
  std::string collective;  ///< "traffic" for a replay.
  std::string algorithm;
  std::string library = "ideal";
  std::string protocol;      ///< Empty if the library has only one.
  bool is_librarys = false;  ///< The algorithm is one of the library's own.
  bool is_chosen = false;    ///< And the library would pick it.
  int ranks = 0;             ///< How many took part, in all groups.
  int groups = 1;
  int channels = 1;
  int chunks = 1;  ///< That a pipelined algorithm cut the data into.
  Bytes size;      ///< For a replay, the sum over its flows.
  Duration time;
  int calls = 1;                 ///< The time is the mean of so many in a row, which overlap.
  std::optional<Likely> likely;  ///< For a real library.
  std::optional<Spread> spread;  ///< If there were several trials; the time is then their median.
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  Duration bound;            ///< No algorithm of this kind can be faster.
  std::string bound_reason;  ///< One plain clause.
  bool in_switches = false;  ///< The algorithm has switches copy or sum.
  std::int64_t transfers = 0;
  std::vector<std::string> shortcuts;  ///< Those that the engine took.
};

/// An algorithm that has no result.
struct LeftOut {
  std::string algorithm;
  std::string reason;  ///< A clause, such as "it needs switches that can sum, and leaf0 can't".
};

/// Times that differ by rounding alone are a tie.
inline bool is_faster(Duration a, Duration b) { return a < b * (1 - 1e-9); }

}  // namespace collsim
