// The keys of one job in a workload file.
#pragma once

#include <initializer_list>
#include <string_view>

#include "sim/topology/yaml/tree.h"
#include "sim/workload/training_job.h"

namespace collsim {

std::initializer_list<std::string_view> job_keys();

/// Gives `map` this entry, in place of any that it has.
void put(yaml::Value& map, std::string_view key, yaml::Value value, yaml::Reader& reader);

/// `map` has all that the job takes from other files and from settings.
TrainingJob read_job(const yaml::Value& map);

}  // namespace collsim
