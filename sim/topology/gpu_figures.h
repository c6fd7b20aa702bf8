// How fast a machine's GPUs compute. A file gives these under `gpu`, and `--set` reaches them by name.
#pragma once

#include <span>
#include <string_view>

#include "sim/topology/constants.h"
#include "sim/topology/yaml/tree.h"

namespace collsim {

std::span<const ConstantInfo> known_gpu_figures();
/// Throws an InputError with the choices.
const ConstantInfo& gpu_figure_named(std::string_view name, const Location& where = {});

void set_gpu_figure(std::string_view name, const yaml::Value& value, Topology& topology);
/// The machine's own, or else the assumed one.
double gpu_figure(const Topology& topology, std::string_view name);

}  // namespace collsim
