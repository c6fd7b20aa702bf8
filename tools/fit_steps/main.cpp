// collsim-fit-steps: fits the GPUs' efficiencies to a CSV of measured training steps.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "sim/analysis/plan/step_fit.h"
#include "sim/core/quantity_text.h"
#include "sim/core/text_file.h"
#include "sim/formats/sheet.h"
#include "sim/report/text_table.h"
#include "sim/workload/job_keys.h"
#include "tools/lone_program.h"

namespace collsim {
namespace {

constexpr Bytes largest_file = 4_MiB;
constexpr Option rows_option{"rows", "", "also give each step's errors"};

/// These come first, and then the keys of a job.
enum Column : std::uint8_t {
  machine,
  step_s,
  gpus,
  row_id,
  source,
  nics_per_node,
  nic_gbps,
  source_url,
  notes,
  first_key
};

std::vector<SheetColumn> all_columns() {
  std::vector<SheetColumn> columns{{"machine"},
                                   {"step_s"},
                                   {"gpus"},
                                   {"row_id", false},
                                   {"source", false},
                                   {"nics_per_node", false},
                                   {"nic_gbps", false},
                                   {"source_url", false},
                                   {"notes", false}};
  for (const std::string_view key : job_keys()) {
    if (key != "gpus" && key != "stage_layers") columns.push_back({key, false});
  }
  return columns;
}

Topology machine_of(const Sheet& sheet) {
  const std::string name{sheet.cell(machine)};
  std::vector<Setting> settings{{"nodes", "1"}};
  const int per_node = load_topology(name, settings).rank_count;
  const std::int64_t count = parse_integer(without_zero_decimals(sheet.cell(gpus)), 1, 1 << 24, "gpus", sheet.where());
  if (count > per_node && count % per_node != 0)
    throw InputError{sheet.where(), fmt::format("{} GPUs are no whole number of nodes of {}", count, per_node)};
  settings.push_back(count < per_node ? Setting{"gpus_per_node", std::to_string(count)}
                                      : Setting{"nodes", std::to_string(count / per_node)});
  if (!sheet.cell(nics_per_node).empty())
    settings.push_back({"nics", std::string{without_zero_decimals(sheet.cell(nics_per_node))}});
  if (!sheet.cell(nic_gbps).empty()) settings.push_back({"nic_speed", fmt::format("{}Gb/s", sheet.cell(nic_gbps))});
  return load_topology(name, settings);
}

MeasuredStep step_of(const Sheet& sheet, std::span<const SheetColumn> columns) {
  const std::string place = fmt::format("{}:{}", sheet.where().source, sheet.where().line);
  yaml::Reader reader;
  yaml::Value job{.word = reader.scalar("", place).word, .shape = yaml::Shape::map};
  for (std::size_t column = first_key; column < columns.size(); ++column) {
    const std::string cell{without_zero_decimals(sheet.cell(column))};
    if (!cell.empty()) put(job, columns[column].name, reader.scalar(cell, place), reader);
  }
  // A spreadsheet may write a decimal comma.
  std::string seconds{sheet.cell(step_s)};
  std::ranges::replace(seconds, ',', '.');
  return {.id = sheet.cell(row_id).empty() ? place : std::string{sheet.cell(row_id)},
          .source = std::string{sheet.cell(source)},
          .topology = machine_of(sheet),
          .job = read_job(job),
          .step = Duration{parse_positive(seconds, "step_s", sheet.where())}};
}

std::vector<MeasuredStep> load_steps(const std::string& path) {
  const std::string text = read_text_file(path, largest_file);
  const std::vector<SheetColumn> columns = all_columns();
  std::vector<MeasuredStep> steps;
  for (Sheet sheet{text, columns, path}; sheet.next_row();) steps.push_back(step_of(sheet, columns));
  if (steps.empty()) throw InputError{{path}, "there is no step to fit to"};
  return steps;
}

constexpr std::array kinds_of_error{&StepErrors::before, &StepErrors::fitted, &StepErrors::left_out};

/// The mean, the median and the 90th percentile of their sizes.
std::string spread_of(std::span<const StepErrors> errors, double StepErrors::*kind) {
  std::vector<double> sizes;
  for (const StepErrors& error : errors) sizes.push_back(100 * std::abs(error.*kind));
  std::ranges::sort(sizes);
  const auto count = static_cast<double>(sizes.size());
  const auto quantile = [&](double share) { return sizes[static_cast<std::size_t>(std::ceil(share * count)) - 1]; };
  return fmt::format("{:4.1f} {:4.1f} {:4.1f}", std::reduce(sizes.begin(), sizes.end()) / count, quantile(0.5),
                     quantile(0.9));
}

std::string errors_by_source(std::span<const MeasuredStep> steps, std::span<const StepErrors> errors) {
  std::map<std::string, std::vector<StepErrors>> by_source;
  for (std::size_t step = 0; step < steps.size(); ++step) by_source[steps[step].source].push_back(errors[step]);
  TextTable table{{Align::left, Align::right, Align::right, Align::right, Align::right}};
  table.add_row({"source", "steps", "as it is", "fitted", "left out"});
  const auto add = [&](const std::string& name, std::span<const StepErrors> own) {
    std::vector<std::string> row{name, std::to_string(own.size())};
    for (const auto kind : kinds_of_error) row.push_back(spread_of(own, kind));
    table.add_row(row);
  };
  for (const auto& [name, own] : by_source) add(name, own);
  add("all", errors);
  return "Errors in percent: mean, median and 90th percentile\n" + table.text();
}

std::string execute(const Arguments& arguments) {
  const std::vector<MeasuredStep> steps = load_steps(arguments.operands.front());
  const StepFit fit = fit_steps(steps);
  std::string text;
  for (std::size_t step = 0; arguments.has(rows_option) && step < steps.size(); ++step) {
    text += fmt::format("{:<36}", steps[step].id);
    for (const auto kind : kinds_of_error) text += fmt::format("{:+8.1f}%", 100 * fit.errors[step].*kind);
    text += '\n';
  }
  for (const FittedFigure& figure : fit.figures)
    text += fmt::format("{:<20}{}: {:.3g}\n", figure.file, figure.name, figure.value);
  return text + '\n' + errors_by_source(steps, fit.errors);
}

}  // namespace
}  // namespace collsim

int main(int argc, char** argv) {
  using namespace collsim;
  const Command command{
      .name = "collsim-fit-steps",
      .is_program = true,
      .operands = {"FILE"},
      .summary = "Fits the GPUs' efficiencies to measured training steps, and says how well they predict.",
      .details =
          "FILE is a CSV with a step a row: machine, gpus, step_s and the keys of a workload; see docs/planning.md.",
      .examples = {"collsim-fit-steps training.csv --rows"},
      .option_groups = {{"Fit", {rows_option}}},
      .execute = execute};
  return run_lone_program(command, {argv + 1, argv + argc});
}
