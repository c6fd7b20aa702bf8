// Reads what a file says about libraries: `library`, `constants` and `likely`.
#pragma once

#include "sim/topology/topology.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {

void read_library_keys(const yaml::Fields& file, Topology& topology);

/// Throws an InputError if there is no such constant.
void set_constant(std::string_view name, const yaml::Value& value, Topology& topology);

}  // namespace collsim
