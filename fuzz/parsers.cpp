#include "fuzz/parsers.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <unistd.h>

#include "sim/analysis/placement.h"
#include "sim/analysis/sweep/designs.h"
#include "sim/analysis/sweep/journal.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/logs/log_file.h"
#include "sim/formats/matrix_csv.h"
#include "sim/formats/money.h"
#include "sim/formats/nccl/files.h"
#include "sim/formats/price_list.h"
#include "sim/formats/rank_list.h"
#include "sim/formats/schedule_file.h"
#include "sim/formats/sheet.h"
#include "sim/formats/topologies/fabric/hostlist.h"
#include "sim/formats/topologies/open.h"
#include "sim/formats/traces/open.h"
#include "sim/formats/traffic_csv.h"
#include "sim/libraries/hccl/settings.h"
#include "sim/libraries/nccl/environment/environment.h"
#include "sim/topology/write.h"
#include "sim/workload/workload.h"

namespace collsim::fuzz {
namespace {

using Text = const std::string&;

/// A folder of this process's own, which goes when the process ends.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(path); }
  ~Scratch() {
    std::error_code is_harmless;
    std::filesystem::remove_all(path, is_harmless);
  }

  const std::filesystem::path path = std::filesystem::temp_directory_path() / fmt::format("collsim-fuzz-{}", getpid());
};

const std::filesystem::path& scratch() {
  static const Scratch folder;
  return folder.path;
}

std::string saved(Text bytes, const std::filesystem::path& name = "input") {
  const std::filesystem::path path = scratch() / name;
  std::filesystem::remove(path);  // Some file systems wait for the disk when a file is overwritten.
  std::ofstream{path, std::ios::binary} << bytes;
  return path;
}

std::vector<std::string> lines_in(Text text) {
  std::vector<std::string> lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

const Topology& machine() {
  static const Topology topology = load_topology("dgx-a100");
  return topology;
}

/// Whatever we can read we can also write, and that must load back to the same.
void check_round_trip(const Topology& topology) {
  constexpr std::size_t quick_enough = 100;
  if (topology.links.size() + topology.devices.size() > quick_enough) return;
  std::ostringstream written;
  write_yaml(topology, written);
  try {
    const bool has_mended_name = written.view().find("\uFFFD") != std::string_view::npos;  // It was not UTF-8.
    if (parse_topology(written.str(), "written.yaml") == topology || has_mended_name) return;
  } catch (const InputError& error) {
    throw std::logic_error{fmt::format("what was written is refused: {}\n{}", error.what(), written.str())};
  }
  throw std::logic_error{"what was written loads back as another topology:\n" + written.str()};
}

void topology(Text text) { check_round_trip(inspect_topology(saved(text)).topology); }

/// The first line is a scenario, and each other line a `--set`.
void settings(Text text) {
  std::vector<std::string> lines = lines_in(text);
  std::vector<Setting> given;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::size_t equals = lines[line].find('=');
    given.push_back({lines[line].substr(0, equals), lines[line].substr(equals + 1)});
  }
  if (!lines.empty()) check_round_trip(load_topology(lines.front(), given));
}

/// One line for each of the four kinds, in turn.
void faults(Text text) {
  constexpr std::array kinds{&Faults::cut, &Faults::degrade, &Faults::make_late, &Faults::make_slow};
  Topology topology = machine();
  Faults faults{topology};
  std::size_t turn = 0;
  for (Text line : lines_in(text)) (faults.*kinds[turn++ % kinds.size()])(line, {});
}

/// One line for each kind of value, in turn.
void values(Text text) {
  constexpr auto kinds = std::to_array<void (*)(Text)>({
      [](Text value) { exact_text(parse_size(value, {})); },
      [](Text value) { exact_text(parse_rate(value, {})); },
      [](Text value) { exact_text(parse_time(value, {})); },
      [](Text value) { parse_integer(value, -9, 1 << 20, "a count", {}); },
      [](Text value) { parse_positive(value, "a share", {}); },
      [](Text value) { parse_size_cell(value, {}); },
      [](Text value) { parse_money(value, {}); },
      [](Text value) { parse_split(value, {}); },
      [](Text value) { parse_variation(value, {}); },
      [](Text value) { nccl::parse_version(value, {}); },
      [](Text value) { importing::expand_hostlist(value, {}); },
  });
  std::size_t turn = 0;
  for (Text line : lines_in(text)) kinds[turn++ % kinds.size()](line);
}

void nccl_file(std::string_view variable, Text text) {
  LibraryOptions options{.environment = {fmt::format("{}={}", variable, saved(text))}};
  load_nccl_files(options);
}

void sweep_row(Text bytes) {
  static const Journal journal{scratch(), Inputs{}};
  saved(bytes, journal.folder() / "0.row");
  if (!journal.load(0)) throw InputError{"the row is damaged"};
}

void trace(Text bytes) {
  if (!open_trace(saved(bytes), machine(), LibraryName::ideal)) throw InputError{"this is no trace"};
}

void schedule(Text text) { load_schedule(saved(text), machine()); }

// A parser that tells formats apart by content has a row for each, so that each gets its own inputs and time.
constexpr auto table = std::to_array<Parser>({
    {"topology", topology},
    {"nccl-topology", topology},
    {"smi-matrix", topology},
    {"ibnetdiscover", topology},
    {"slurm", topology},
    {"astra", topology},
    {"simai-topology", topology},
    {"settings", settings},
    {"faults", faults},
    {"values", values},
    {"schedule", schedule},
    {"msccl", schedule},
    {"traffic", [](Text text) { load_traffic(saved(text), machine()); }},
    {"matrix", [](Text text) { load_matrix(saved(text)); }},
    {"ranks", [](Text text) { load_rank_list(saved(text), machine()); }},
    {"log", [](Text text) { load_log(saved(text)); }},
    {"prices", [](Text text) { load_price_list(saved(text)); }},
    {"price-sheet", [](Text text) { load_price_list(saved(text, "input.csv")); }},
    {"workload", [](Text text) { load_workload(saved(text)); }},
    {"chakra", trace},
    {"kineto", trace},
    {"simai-workload", trace},
    {"nccl-graph", [](Text text) { nccl_file("NCCL_GRAPH_FILE", text); }},
    {"nccl-tuner", [](Text text) { nccl_file("NCCL_TUNER_CONFIG_FILE", text); }},
    {"nccl-variables", [](Text text) { nccl::parse_environment(lines_in(text)); }},
    {"hccl-variables", [](Text text) { hccl::parse_settings(lines_in(text)); }},
    {"sweep-row", sweep_row},
});

}  // namespace

std::span<const Parser> parsers() { return table; }

bool accepts(const Parser& parser, const std::string& bytes) {
  try {
    parser.read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace collsim::fuzz
