// Reads the output of nccl-tests and hccl_test, as people paste it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/logs/logged_run.h"

namespace collsim {

/// At least one run. Throws an InputError if there is no result in it, or a row is cut short.
std::vector<LoggedRun> parse_log(std::string_view text, const std::string& source);
std::vector<LoggedRun> load_log(const std::string& path);

}  // namespace collsim
