// Reads training jobs from a bundled workload, a YAML file or a Hugging Face config.json. Bad input gets an InputError.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/topology/load.h"
#include "sim/workload/training_job.h"

namespace collsim {

struct Workload {
  std::vector<TrainingJob> jobs;  ///< They run at once.
  std::string placement;          ///< As written; empty if it is left out.
  Location placement_where;
};

/// Whether `--set` of this key is for the workload, and not for the topology.
bool is_workload_key(std::string_view key);

/// A bundled workload's name wins over a file of that name. Settings apply to every job, and those that are not the
/// workload's are passed over.
Workload load_workload(const std::string& name_or_path, std::span<const Setting> settings = {});

/// `source_name` stands in error messages, and `model` looks for files beside it.
Workload parse_workload(std::string_view text, const std::string& source_name, std::span<const Setting> settings = {});

}  // namespace collsim
