// `--format html` and `--format perfetto`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/command.h"

namespace collsim {

enum class Drawing : std::uint8_t { page, timeline };

/// Gives those formats to the commands that have pages. For them, a command is asked for JSON, and that is drawn.
std::vector<Command> with_pages(std::vector<Command> commands);

bool has_page(const Command& command);

/// Of an answer that has its JSON. It reads no input again, and simulates only the runs that it shows.
std::string draw(Drawing drawing, const Command& command, const Arguments& arguments, const Answer& answer);

}  // namespace collsim
