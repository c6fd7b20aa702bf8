// An MSCCL algorithm, as its XML file has it: for each GPU, thread blocks that each run a list of steps.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/names.h"
#include "sim/schedule/stored.h"

namespace collsim::msccl {

inline constexpr int none = -1;

/// A step sums what it receives and what it reads, and then stores the sum, sends it, or both.
struct StepType {
  std::string_view name;
  bool receives = false;
  bool reads_source = false;
  bool adds_to_target = false;
  bool stores = false;
  bool sends = false;

  bool is_local() const { return stores && !receives; }
};

inline constexpr auto step_types = std::to_array<StepType>({
    {.name = "s", .reads_source = true, .sends = true},
    {.name = "r", .receives = true, .stores = true},
    {.name = "rcs", .receives = true, .stores = true, .sends = true},
    {.name = "rrc", .receives = true, .reads_source = true, .stores = true},
    {.name = "rrs", .receives = true, .reads_source = true, .sends = true},
    {.name = "rrcs", .receives = true, .reads_source = true, .stores = true, .sends = true},
    {.name = "cpy", .reads_source = true, .stores = true},
    {.name = "re", .reads_source = true, .adds_to_target = true, .stores = true},
    {.name = "nop"},
});

inline const StepType* step_type(std::string_view name, const Location& where = {}) {
  return &row_named(step_types, name, "step type", where);
}

inline constexpr auto buffer_letters =
    std::to_array<Named<Buffer>>({{"i", Buffer::input}, {"o", Buffer::output}, {"s", Buffer::scratch}});

struct Operand {
  Buffer buffer = Buffer::input;
  int offset = none;

  bool operator==(const Operand&) const = default;
};

struct Step {
  const StepType* type = nullptr;
  Operand source;
  Operand target;
  int count = 0;
  int awaited_block = none;
  int awaited_step = none;
  bool publishes = false;  ///< `hasdep`: other blocks learn that this one has come so far.
  int number = 0;
  int line = 0;
};

struct Block {
  int sends_to = none;
  int receives_from = none;
  int channel = 0;
  std::vector<Step> steps;
};

struct Gpu {
  std::array<int, 3> lengths{};  ///< Of each buffer, in chunks.
  std::vector<Block> blocks;
  int line = 0;

  int& length(Buffer buffer) { return lengths[static_cast<int>(buffer)]; }
  int length(Buffer buffer) const { return lengths[static_cast<int>(buffer)]; }
};

struct Algorithm {
  std::string name;
  std::string protocol = "Simple";
  std::optional<Collective> collective;  ///< Old files name none, and nor does `custom`.
  int chunks = 1;                        ///< `nchunksperloop`.
  bool in_place = false;                 ///< The calls that it says it serves. Old files say neither.
  bool out_of_place = false;
  std::optional<std::int64_t> min_bytes;
  std::optional<std::int64_t> max_bytes;
  std::vector<Gpu> gpus;
  int line = 0;

  int ranks() const { return static_cast<int>(gpus.size()); }
};

/// Whether the buffer is only one rank's block of the chunks.
inline bool is_one_block(Collective collective, Buffer buffer) {
  using enum Collective;
  if (buffer == Buffer::input) return collective == all_gather || collective == gather;
  return buffer == Buffer::output && (collective == reduce_scatter || collective == scatter);
}

struct Limits {
  int steps_per_block = 0;
  int blocks_per_rank = 0;
};

inline constexpr Limits microsoft_limits{256, 216};
inline constexpr Limits rccl_limits{64, 64};
inline constexpr int most_channels = 32;
inline constexpr int most_peers_per_channel = 32;  ///< Of one rank, each way.
inline constexpr int most_chunks_per_step = 71;
inline constexpr int most_offset = 32767;
inline constexpr int connection_slots = 8;

/// The first limit that the algorithm breaks, as a clause; empty if there is none.
std::string broken_limit(const Algorithm& algorithm, const Limits& limits);

/// Throws an InputError for what the runtime's parser refuses, and a FileFlaw if `ngpus` is not the number of GPUs.
Algorithm parse_xml(const std::string& text, const std::string& path);
std::string as_xml(const Algorithm& algorithm);

}  // namespace collsim::msccl
