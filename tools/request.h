// The options that `run`, `compare` and `explain` share.
#pragma once

#include <memory>
#include <vector>

#include "sim/analysis/request.h"
#include "sim/topology/topology.h"
#include "tools/options.h"

namespace collsim {

inline constexpr Option collective_option{"collective", "NAME", "one from `collsim list` (default: all-reduce)"};
inline constexpr Option channels_option{
    "channels", "K", "run K copies at once, on 1/K of the data each (default: the library's count, or 1)"};
inline constexpr Option schedule_option{"schedule", "FILE",
                                        "a schedule in MSCCL's XML or our JSON; it is verified first"};
inline constexpr Option algorithm_option{"algorithm", "NAME",
                                         "one from `collsim list`, fastest, or auto (default): the library's choice"};

inline constexpr Option version_option{"library-version", "V", "leave out what that release lacks, such as 2.18"};
inline constexpr Option env_option{"env", "NAME=VALUE",
                                   "one of the library's variables, such as NCCL_ALGO=Ring; repeatable", 0, true};

/// With the files that NCCL's variables name, if the library is NCCL. By default it is `usual`.
LibraryOptions read_library_options(const Arguments& arguments, LibraryName usual);

OptionGroup library_options();

/// All their groups. A command may bring its own `algorithm` and `format`, of the same names, and more ways to give
/// sizes.
std::vector<OptionGroup> request_options(const Option& algorithm = algorithm_option,
                                         const std::vector<Option>& more_sizes = {},
                                         const Option& format = format_option);

/// The same but for the options so named, and with `own` in place of those of their names.
std::vector<OptionGroup> request_options_without(const std::vector<std::string_view>& names,
                                                 const std::vector<Option>& own);

/// With no size given, a matrix runs at its own size, a barrier at 0, and anything else at `usual_sizes`.
RunRequest read_request(const Arguments& arguments, const Topology& topology, std::vector<Bytes> usual_sizes);
/// The same, for a command that times one thing, and so takes a schedule or an algorithm but not both.
RunRequest read_single_request(const Arguments& arguments, const Topology& topology, std::vector<Bytes> usual_sizes);
/// For a command that takes several: the request's own, then the others.
std::vector<std::shared_ptr<const StoredSchedule>> read_all_schedules(const Arguments& arguments,
                                                                      const Topology& topology, RunRequest request);

}  // namespace collsim
