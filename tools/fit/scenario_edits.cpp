#include "tools/fit/scenario_edits.h"

#include <fmt/core.h>

#include "sim/core/text_file.h"
#include "sim/topology/constants.h"
#include "sim/topology/write.h"
#include "tools/output.h"

namespace collsim {

constexpr Bytes largest_scenario = 1_MiB;

std::string rounded_text(const Unknown& unknown) {
  const Dimension dimension = constant_named(unknown.constant).dimension;
  if (dimension == Dimension::share) return fmt::format("{:.3g}", unknown.value);
  const double number = dimension == Dimension::time ? in_microseconds(Duration{unknown.value})
                                                     : in_gigabytes_per_second(Bandwidth{unknown.value});
  return fmt::format("{}{}", std::stod(fmt::format("{:.3g}", number)), dimension == Dimension::time ? "us" : "GB/s");
}

void write_constant(const std::string& folder, const Unknown& unknown) {
  const std::string path = folder + "/" + unknown.source;
  std::string text = read_text_file(path, largest_scenario);
  const std::string key = fmt::format("\n  {}: ", unknown.constant);
  const std::size_t line = text.find(key, text.find("\nconstants:"));
  if (line == std::string::npos)
    throw InputError{{path}, fmt::format("{} needs a line of its own under `constants`", unknown.constant)};
  const std::size_t start = line + key.size();
  text.replace(start, text.find_first_of(" \n", start) - start, rounded_text(unknown));
  OutputFile{path}.write(text);
}

void write_likely_ranges(const std::string& folder, const std::string& machine, std::span<const LikelyRange> ranges) {
  const std::string path = fmt::format("{}/{}.yaml", folder, machine);
  std::string text = read_text_file(path, largest_scenario);
  if (text.find("\nlikely:") == std::string::npos) text += "\nlikely:\n";
  const std::size_t start = text.find('\n', text.find("\nlikely:") + 1) + 1;
  std::size_t end = start;
  while (text.compare(end, 4, "  - ") == 0) end = std::min(text.find('\n', end), text.size() - 1) + 1;
  std::string items;
  for (const LikelyRange& range : ranges) items += fmt::format("  - {}\n", yaml_of(range));
  OutputFile{path}.write(text.replace(start, end - start, items));
}

}  // namespace collsim
