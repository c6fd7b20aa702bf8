// The types of element, as nccl-tests names them.
#pragma once

#include <array>
#include <string_view>

#include "sim/core/units.h"

namespace collsim {

struct Datatype {
  std::string_view name;
  Bytes size;
};

inline constexpr auto datatypes = std::to_array<Datatype>({
    {"int8", 1_B},
    {"uint8", 1_B},
    {"int32", 4_B},
    {"uint32", 4_B},
    {"int64", 8_B},
    {"uint64", 8_B},
    {"half", 2_B},
    {"float", 4_B},
    {"double", 8_B},
    {"bfloat16", 2_B},
    {"f8e4m3", 1_B},
    {"f8e5m2", 1_B},
});

}  // namespace collsim
