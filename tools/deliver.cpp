#include "tools/deliver.h"

#include <optional>

#include "tools/options.h"
#include "tools/output.h"
#include "tools/progress_line.h"

namespace collsim {
namespace {

Answer execute(const Command& command, const Arguments& arguments) {
  const Caller& caller = arguments.caller;
  std::optional<ProgressLine> line;
  if (caller.shows_progress)
    line.emplace(command.counts_designs && command.counts_designs(arguments) ? *caller.designs : *caller.progress);
  Answer answer = command.execute(arguments);
  caller.check_for_stop();  // Ctrl-C may have come since the simulation last looked.
  return answer;
}

}  // namespace

Answer deliver(const Command& command, const Arguments& arguments, const std::function<void(std::string_view)>& print) {
  std::optional<OutputFile> file;
  if (const std::optional<Value> path = arguments.one(output_option)) file.emplace(path->text);
  Answer answer = execute(command, arguments);
  if (file) file->write(answer.file ? *answer.file : answer.text);
  if (!file || answer.file) print(answer.text);
  if (answer.when_delivered) answer.when_delivered();
  return answer;
}

}  // namespace collsim
