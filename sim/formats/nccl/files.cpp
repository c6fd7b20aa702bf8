#include "sim/formats/nccl/files.h"

#include <memory>
#include <optional>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/text_file.h"
#include "sim/formats/text.h"
#include "sim/libraries/assignment.h"

namespace collsim {
namespace {

/// Of two assignments, the later wins.
std::optional<std::string> take_path(std::vector<std::string>& environment, std::string_view variable) {
  std::optional<std::string> path;
  std::erase_if(environment, [&](const std::string& text) {
    const std::optional<Assignment> assignment = split_assignment(text);
    if (!assignment || !same_name(assignment->name, variable)) return false;
    path = assignment->value;
    return true;
  });
  if (path && path->empty()) throw InputError{{fmt::format("--env {}=", variable)}, "give the path of a file"};
  return path;
}

}  // namespace

void load_nccl_files(LibraryOptions& options) {
  nccl::Files& files = options.nccl_files;
  if (const std::optional<std::string> path = take_path(options.environment, "NCCL_GRAPH_FILE")) {
    const std::string text = importing::cleaned(read_text_file(*path, 1_GiB));
    if (text.find("<graph") != std::string::npos || text.find("<system") != std::string::npos) {
      files.graphs = std::make_shared<const nccl::GraphFile>(read_graph_xml(text, *path));
    } else {
      files.log = std::make_shared<const nccl::ChannelLog>(read_channel_log(text, *path));
    }
  }
  if (const std::optional<std::string> path = take_path(options.environment, "NCCL_TUNER_CONFIG_FILE"))
    files.tuner = std::make_shared<const nccl::TunerConfig>(read_tuner_config(read_text_file(*path, 1_MiB), *path));
}

}  // namespace collsim
