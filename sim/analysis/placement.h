// Which ranks take part, in what order, and in which groups.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/core/names.h"
#include "sim/topology/topology.h"

namespace collsim {

enum class Placement : std::uint8_t {
  packed,  ///< By number, and rings are free to follow the graph.
  spread,  ///< Dealt round the nodes, or round the leaves where there are no nodes.
  random,
};

inline constexpr auto placements = std::to_array<Named<Placement>>(
    {{"packed", Placement::packed}, {"spread", Placement::spread}, {"random", Placement::random}});

/// As nccl-tests' NCCL_TESTS_SPLIT: positions for which the operation gives the same number are a group.
struct Split {
  enum class Operation : std::uint8_t { modulo, divide, bitwise_and, bitwise_or };

  Operation operation = Operation::modulo;
  std::uint32_t operand = 1;
};

/// "MOD:8", "DIV 8", "AND 0x7", "|0b111".
Split parse_split(std::string_view text, const Location& where);

/// No list has a rank twice.
struct Lineup {
  std::vector<Rank> ranks;  ///< None means all, or all those in a listed order. If not ascending, an order to keep.
  std::variant<Placement, std::vector<Rank>> order = Placement::packed;
  std::optional<Split> split;
  Seed seed = 0;
  std::optional<int> root;  ///< A position in each group, before cut ranks leave.
};

/// Cut ranks leave last, so that the others keep their order, their groups and their root.
Participants place(const Topology& topology, const Lineup& lineup);

}  // namespace collsim
