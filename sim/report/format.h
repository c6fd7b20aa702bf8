// The formats that every report comes in.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/names.h"

namespace collsim {

enum class Format : std::uint8_t { table, json, csv };

inline constexpr std::array<Named<Format>, 3> formats{
    {{"table", Format::table}, {"json", Format::json}, {"csv", Format::csv}}};

}  // namespace collsim
