// A Hugging Face config.json, as a workload.
#pragma once

#include "sim/topology/yaml/tree.h"

namespace collsim {

bool is_hugging_face(const yaml::Value& document);

/// The model's shape under our keys. Warns of what we don't model.
yaml::Value from_hugging_face(const yaml::Value& document, yaml::Reader& reader);

}  // namespace collsim
