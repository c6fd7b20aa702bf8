// One call of a collective.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/names.h"
#include "sim/core/units.h"
#include "sim/schedule/collective.h"

namespace collsim::nccl {

enum class DataType : std::uint8_t { int8, int32, int64, float8, float16, bfloat16, float32, float64 };

enum class Operation : std::uint8_t { sum, prod, min, max, avg };

/// As nccl-tests names them. A sign makes no difference to NCCL's choices.
inline constexpr auto data_type_names = std::to_array<Named<DataType>>({
    {"int8", DataType::int8},
    {"uint8", DataType::int8},
    {"int32", DataType::int32},
    {"uint32", DataType::int32},
    {"int64", DataType::int64},
    {"uint64", DataType::int64},
    {"f8e4m3", DataType::float8},
    {"f8e5m2", DataType::float8},
    {"half", DataType::float16},
    {"bfloat16", DataType::bfloat16},
    {"float", DataType::float32},
    {"double", DataType::float64},
});

inline constexpr auto operation_names = std::to_array<Named<Operation>>({
    {"sum", Operation::sum},
    {"prod", Operation::prod},
    {"min", Operation::min},
    {"max", Operation::max},
    {"avg", Operation::avg},
});

struct Call {
  Collective collective = Collective::all_reduce;
  Bytes size;  ///< The whole vector, as in nccl-tests.
  DataType type = DataType::float32;
  Operation operation = Operation::sum;
};

}  // namespace collsim::nccl
