// What one simulation found.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/units.h"

namespace collsim {

struct Result {
  std::string collective;  ///< "traffic" for a replay.
  std::string algorithm;
  int ranks = 0;  ///< How many took part, in all groups.
  int groups = 1;
  int channels = 1;
  int chunks = 1;  ///< That a pipelined algorithm cut the data into.
  Bytes size;      ///< For a replay, the sum over its flows.
  Duration time;
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  Duration bound;            ///< No algorithm of this kind can be faster.
  std::string bound_reason;  ///< One plain clause.
  bool in_switches = false;  ///< The algorithm has switches copy or sum.
  std::int64_t transfers = 0;
  std::vector<std::string> shortcuts;  ///< Those that the engine took.
};

}  // namespace collsim
