// The options that `run`, `compare` and `explain` share.
#pragma once

#include <vector>

#include "sim/analysis/request.h"
#include "sim/topology/topology.h"
#include "tools/options.h"

namespace collsim {

inline constexpr Option algorithm_option{"algorithm", "NAME",
                                         "one from `collsim list`, fastest, or auto (default): the library's choice"};

/// All their groups. A command may bring its own `algorithm` and `format`, of the same names, and more ways to give
/// sizes.
std::vector<OptionGroup> request_options(const Option& algorithm = algorithm_option,
                                         const std::vector<Option>& more_sizes = {},
                                         const Option& format = format_option);

/// With no size given, a matrix runs at its own size, a barrier at 0, and anything else at `usual_sizes`.
RunRequest read_request(const Arguments& arguments, const Topology& topology, std::vector<Bytes> usual_sizes);

}  // namespace collsim
