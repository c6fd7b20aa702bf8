// `--format html` and `--format perfetto`.
#pragma once

#include <vector>

#include "tools/command.h"

namespace collsim {

/// Gives those formats to the commands that have pages. For them, a command is asked for JSON, and that is drawn.
std::vector<Command> with_pages(std::vector<Command> commands);

}  // namespace collsim
