// Python's dicts and lists as the tree that a topology file is read into.
#pragma once

#include <memory>
#include <string>

#include <pybind11/pytypes.h>

#include "sim/topology/yaml/tree.h"

namespace collsim::python {

/// In place of a line, an error names the topology and the link or the device that it is about. Needs the GIL.
std::shared_ptr<const yaml::Value> tree_of(pybind11::handle keys, const std::string& name);

}  // namespace collsim::python
