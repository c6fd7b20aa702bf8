// The rows of results, and what their columns give away.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/logs/logged_run.h"

namespace collsim::logs {

using Words = std::span<const std::string_view>;

/// nccl-tests prints these out of place, and then in place.
struct Timing {
  Duration time;
  double algbw = 0;
  double busbw = 0;
  bool is_validated = false;
  bool is_wrong = false;
};

struct Row {
  int line = 0;
  Bytes size;
  double blocks = 0;  ///< The size over that of `count` elements.
  std::string_view datatype = "float";
  std::string_view operation;  ///< Empty where the column is absent; "none" where it does not apply.
  int root = -1;
  std::vector<Timing> timings;
};

/// The row of nccl-tests that starts among these words, with those of its timings that are on this line.
std::optional<Row> start_row(Words words);
/// Debug lines push the timings to lines of their own.
void add_timings(Words words, Row& row);

std::optional<Row> hccl_row(Words words);

/// The collectives of nccl-tests that would print this row. The higher its bandwidth, the more it says.
std::vector<Reading> readings_of(const Row& row);

}  // namespace collsim::logs
