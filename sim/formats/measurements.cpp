#include "sim/formats/measurements.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/core/text_file.h"
#include "sim/formats/sheet.h"

namespace collsim {
namespace {

constexpr Bytes largest_file = 256_MiB;

constexpr auto run_columns = std::to_array<SheetColumn>({{"run_id"},
                                                         {"source"},
                                                         {"machine"},
                                                         {"nodes"},
                                                         {"gpus_per_node"},
                                                         {"collective"},
                                                         {"library"},
                                                         {"fabric", false},
                                                         {"nics_per_node", false},
                                                         {"nic_gbps", false},
                                                         {"library_version", false},
                                                         {"env", false},
                                                         {"launch", false},
                                                         {"quality", false},
                                                         {"source_url", false},
                                                         {"gpu", false},
                                                         {"dtype", false},
                                                         {"notes", false}});
constexpr auto point_columns =
    std::to_array<SheetColumn>({{"run_id"}, {"bytes"}, {"time_us"}, {"algbw_GBps", false}, {"busbw_GBps", false}});

std::string cell_named(const Sheet& sheet, std::string_view column) {
  return std::string{sheet.cell(&row_named(run_columns, column, "column", {}) - run_columns.data())};
}

MeasuredRun read_run(const Sheet& sheet) {
  const auto cell = [&](std::string_view column) { return cell_named(sheet, column); };
  MeasuredRun run{.name = cell("run_id"),
                  .source = cell("source"),
                  .machine = cell("machine"),
                  .settings = {{"nodes", cell("nodes")}, {"gpus_per_node", cell("gpus_per_node")}},
                  .collective = row_named(collective_names, cell("collective"), "collective", sheet.where()).value,
                  .library = cell("library"),
                  .where = sheet.where()};
  if (!cell("fabric").empty() && !same_name(cell("fabric"), "none")) {
    run.settings.insert(
        run.settings.end(),
        {{"fabric", cell("fabric")}, {"nics", cell("nics_per_node")}, {"nic_speed", cell("nic_gbps") + "Gb/s"}});
  }
  if (std::isdigit(static_cast<unsigned char>(cell("library_version")[0])) != 0) run.version = cell("library_version");
  if (!same_name(cell("launch"), "unknown")) run.launch = cell("launch");
  if (const std::string variables = cell("env"); !variables.empty())
    boost::split(run.environment, variables, boost::is_any_of(";"));
  return run;
}

}  // namespace

std::vector<MeasuredRun> load_measurements(const std::string& folder) {
  std::vector<MeasuredRun> runs;
  std::set<std::string, std::less<>> names;
  std::map<std::string, std::size_t, std::less<>> places;
  const std::string runs_text = read_text_file(folder + "/runs.csv", largest_file);
  for (Sheet sheet{runs_text, run_columns, folder + "/runs.csv"}; sheet.next_row();) {
    const std::string name = cell_named(sheet, "run_id");
    if (!names.insert(name).second) throw InputError{sheet.where(), fmt::format("run '{}' is listed twice", name)};
    const std::string quality = cell_named(sheet, "quality");
    if ((!quality.empty() && !same_name(quality, "good")) || same_name(cell_named(sheet, "machine"), "other")) continue;
    places[name] = runs.size();
    runs.push_back(read_run(sheet));
  }

  const std::string points_text = read_text_file(folder + "/points.csv", largest_file);
  for (Sheet sheet{points_text, point_columns, folder + "/points.csv"}; sheet.next_row();) {
    if (!names.contains(sheet.cell(0)))
      throw InputError{sheet.where(), fmt::format("run '{}' is not in runs.csv", sheet.cell(0))};
    const auto place = places.find(sheet.cell(0));
    if (place == places.end()) continue;
    runs[place->second].sizes.push_back(parse_size_cell(sheet.cell(1), sheet.where()));
    runs[place->second].times.push_back(1_us * parse_positive(sheet.cell(2), "time_us", sheet.where()));
  }
  std::erase_if(runs, [](const MeasuredRun& run) { return run.sizes.empty(); });
  return runs;
}

}  // namespace collsim
