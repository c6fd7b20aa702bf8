// What each rank's buffer holds, at each moment of a recording.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/analysis/recording/recording.h"

namespace collsim {

inline constexpr int most_ranks_with_contents = 32;

/// A table with a row for each rank, and a column for each slot.
struct Contents {
  /// One slot of the input, summed over some ranks.
  struct Value {
    std::int32_t slot = 0;
    std::uint32_t rows = 0;  ///< A bit for each rank's row. None if the cell is empty.

    bool operator==(const Value&) const = default;
  };

  struct Column {
    int channel = 0;
    int chunk = 0;
    bool is_scratch = false;
    int slot = 0;
  };

  struct Write {
    Duration time;
    int row = 0;
    int column = 0;
    Value value;
  };

  std::vector<Rank> ranks;
  std::vector<Column> columns;
  std::int64_t slots_in_all = 0;  ///< Of the output, over all channels and chunks. The columns are a sample.
  std::vector<Write> writes;      ///< In order of time. Those at time 0 fill in the inputs.
  std::vector<Write> goal;        ///< The cells that the collective defines.
};

/// Gives nothing for more than the most ranks, or if the schedule does not say in full which slots it moves. Of several
/// groups, it follows the first.
std::optional<Contents> contents_of(const Recording& recording, int most_columns);

}  // namespace collsim
