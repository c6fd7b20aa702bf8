// What every reader of traces makes of one rank's file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/units.h"
#include "sim/routing/lists.h"
#include "sim/schedule/collective.h"
#include "sim/topology/size_limits.h"

namespace collsim::traces {

/// These limits are for all the files of a job together. A replay at both takes about 10 GB.
inline constexpr std::size_t most_operations = std::size_t{1} << 24;
inline constexpr std::size_t most_dependencies = std::size_t{1} << 26;
/// In one operation. More than this comes only from a damaged file.
inline constexpr Bytes largest_call{0x1p50};
inline constexpr Duration longest_operation{1e6};

struct Operation {
  enum class Kind : std::uint8_t {
    computation,
    host,     ///< Work on the CPU, or a pause.
    unsized,  ///< Communication that the file does not describe, so it keeps its duration.
    collective,
    send,
    receive,
  };

  Kind kind = Kind::computation;
  Collective collective = Collective::all_reduce;
  bool size_is_a_block = false;        ///< The size is one rank's block, and not the whole buffer.
  std::int32_t group = 0;              ///< A place in `RankTrace::groups`.
  std::optional<std::int32_t> stream;  ///< Operations with the same number run in turn.
  std::optional<Rank> peer;
  std::int64_t tag = 0;
  std::uint64_t id = 0;  ///< What the file calls it.
  Duration duration;     ///< As recorded.
  Bytes size;
};

struct ProcessGroup {
  std::string name;         ///< Empty for that of all ranks.
  std::vector<Rank> ranks;  ///< Empty if the file does not list them.
};

inline std::vector<Rank> strided_ranks(Rank first, int stride, int count) {
  std::vector<Rank> ranks(count);
  for (int index = 0; index < count; ++index) ranks[index] = first + index * stride;
  return ranks;
}

struct RankTrace {
  std::string path;
  Rank rank = 0;
  std::optional<int> job_ranks;  ///< If the file says how many there were.
  std::vector<ProcessGroup> groups{ProcessGroup{}};
  std::vector<Operation> operations;  ///< In the order that they were issued.
  Lists<std::int32_t> awaited;        ///< For each operation, the places of those that must end first.
  std::optional<Duration> recorded;
  std::vector<std::string> notes;

  std::int32_t add(const Operation& operation, std::span<const std::int32_t> after = {}) {
    operations.push_back(operation);
    awaited.push_back(after);
    return static_cast<std::int32_t>(operations.size()) - 1;
  }
};

/// Throws an InputError if a count is over its limit.
void check_trace_size(std::size_t operations, std::size_t dependencies, const std::string& path,
                      std::string_view way_out = "record fewer steps");

}  // namespace collsim::traces
