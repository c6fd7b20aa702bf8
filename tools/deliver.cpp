#include "tools/deliver.h"

#include <array>
#include <filesystem>
#include <optional>

#include "sim/core/names.h"
#include "tools/options.h"
#include "tools/output.h"
#include "tools/progress_line.h"
#include "tools/slips.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

constexpr auto formats_by_extension = std::to_array<Named<std::string_view>>({{".json", "json"},
                                                                              {".csv", "csv"},
                                                                              {".html", "html"},
                                                                              {".htm", "html"},
                                                                              {".yaml", "yaml"},
                                                                              {".yml", "yaml"},
                                                                              {".dot", "dot"},
                                                                              {".gv", "dot"},
                                                                              {".xml", "xml"}});

/// A command that lacks the format then refuses it, where it would have written a table under a misleading name.
void take_format_from(const Value& output, const Command& command, Arguments& arguments) {
  const std::string extension = fs::path{output.text}.extension().string();
  for (const auto& [known, format] : formats_by_extension) {
    if (!same_name(known, extension) || (command.makes_a_file && format != "html")) continue;
    arguments.options.emplace(format_option.name, Value{std::string{format}, {"--output " + output.text}});
  }
}

Answer execute(const Command& command, const Arguments& arguments) try {
  const Caller& caller = arguments.caller;
  std::optional<ProgressLine> line;
  if (caller.shows_progress)
    line.emplace(command.counts_designs && command.counts_designs(arguments) ? *caller.designs : *caller.progress);
  Answer answer = command.execute(arguments);
  caller.check_for_stop();  // Ctrl-C may have come since the simulation last looked.
  return answer;
} catch (const InputError& refusal) {
  const std::string advice = advice_on_value(refusal.what(), arguments);
  if (advice.empty()) throw;
  throw InputError{refusal.what() + advice};
}

}  // namespace

Answer deliver(const Command& command, Arguments arguments, const std::function<void(std::string_view)>& print) {
  std::optional<OutputFile> file;
  if (const std::optional<Value> path = arguments.one(output_option)) {
    if (!arguments.has(format_option)) take_format_from(*path, command, arguments);
    file.emplace(path->text);
  }
  Answer answer{""};
  refuse_as_input(file, [&] { answer = execute(command, arguments); });
  if (file) file->write(answer.file ? *answer.file : answer.text);
  if (!file || answer.file) print(answer.text);
  if (answer.when_delivered) answer.when_delivered();
  return answer;
}

}  // namespace collsim
