// The files that NCCL's variables name. Each reader throws an InputError at the line; `source` stands in its message.
#pragma once

#include <string>
#include <string_view>

#include "sim/libraries/library.h"
#include "sim/libraries/nccl/environment/files.h"

namespace collsim {

/// Takes NCCL_GRAPH_FILE and NCCL_TUNER_CONFIG_FILE out of the options' environment, and puts in what those files hold.
/// The first may be graph XML or a log.
void load_nccl_files(LibraryOptions& options);

nccl::GraphFile read_graph_xml(std::string_view text, const std::string& source);
std::string graph_xml(const nccl::GraphFile& file);

/// The output of NCCL_DEBUG=INFO, from NCCL or RCCL, with any launcher's prefixes. The text must be `cleaned`.
nccl::ChannelLog read_channel_log(std::string_view text, const std::string& source);

/// Refuses a line that the plugin would misread in silence.
nccl::TunerConfig read_tuner_config(std::string_view text, const std::string& source);
/// `heading` is a comment for the top.
std::string tuner_config_text(const nccl::TunerConfig& config, std::string_view heading);

}  // namespace collsim
