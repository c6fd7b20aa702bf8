// The build runs this to write the man pages and the shell completions.
#include <string>
#include <vector>

#include <fmt/core.h>

#include "tools/commands.h"
#include "tools/lone_program.h"
#include "tools/manual/completions.h"
#include "tools/manual/man_pages.h"
#include "tools/output.h"

namespace collsim::manual {
namespace {

std::string execute(const Arguments& arguments) {
  const auto write = [&](const std::string& name, const std::string& text) {
    OutputFile{arguments.operands[0] + '/' + name}.write(text);
  };
  const Release release{arguments.operands[1], arguments.operands[2]};
  const std::vector<Command> commands = all_commands();
  write("collsim.bash", bash_completion(commands));
  write("collsim.zsh", zsh_completion(commands));
  write("collsim.fish", fish_completion(commands));
  for (const Command& command : commands)
    write(fmt::format("man1/collsim-{}.1", command.name), command_page(command, release));
  write("man1/collsim.1", overview_page(commands, release));
  return "";
}

}  // namespace
}  // namespace collsim::manual

int main(int argc, char** argv) {
  return collsim::run_lone_program({.name = "collsim-manual",
                                    .is_program = true,
                                    .operands = {"FOLDER", "VERSION", "DATE"},
                                    .summary = "Write the man pages and the shell completions.",
                                    .details = "FOLDER must hold a folder man1.",
                                    .examples = {"collsim-manual build/manual 1.2.3 2030-01-31"},
                                    .execute = collsim::manual::execute},
                                   {argv + 1, argv + argc});
}
