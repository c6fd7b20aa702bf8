// collsim-fit: fits the bundled machines' constants to a folder of measurements, and says how well they predict.
#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/fit/fit.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/kinds.h"
#include "tools/fit/samples.h"
#include "tools/fit/scenario_edits.h"
#include "tools/lone_program.h"
#include "tools/output.h"

namespace collsim {
namespace {

constexpr Option library_option{"library", "NAME", "only the runs of this library"};
constexpr Option iterations_option{"iterations", "N", "the most for each fit (default: 12); 0 only scores"};
constexpr Option folds_option{"folds", "K", "also fit K times, each without every Kth source, and predict those"};
constexpr Option write_option{"write", "FOLDER",
                              "update the scenarios there: constants, and with --folds the likely ranges"};
constexpr Option points_option{"points", "FILE", "write every point and its predictions, as CSV"};

/// Sources with this many points or more weigh the same.
constexpr int points_for_full_weight = 30;

int count_of(const Arguments& arguments, const Option& option, int usual) {
  const std::optional<Value> value = arguments.one(option);
  return value ? static_cast<int>(parse_integer(value->text, 0, 1000, option.name, value->where)) : usual;
}

RunRequest request_of(const MeasuredRun& run) {
  RunRequest request{.collective = run.collective, .sizes = run.sizes};
  request.library = {.name = row_named(library_names, run.library, "library", run.where).value,
                     .version = run.version,
                     .environment = run.environment};
  if (!run.launch.empty()) request.library.launch = row_named(launch_modes, run.launch, "launch mode", run.where).value;
  return request;
}

/// The measured runs, each with its curve.
class Evidence {
 public:
  explicit Evidence(std::vector<MeasuredRun> runs) : runs_{std::move(runs)} {
    std::map<std::tuple<std::string, Span, std::string>, int> points;
    const auto points_of_source = [&](std::size_t run) -> int& {
      return points[{runs_[run].library, curves_[run].span(), runs_[run].source}];
    };
    for (const MeasuredRun& run : runs_) {
      curves_.emplace_back(load_topology(run.machine, run.settings), request_of(run), run.times);
      points_of_source(curves_.size() - 1) += static_cast<int>(run.sizes.size());
      sources_.insert(run.source);
    }
    for (std::size_t run = 0; run < runs_.size(); ++run)
      curves_[run].weight = 1.0 / std::max(points_of_source(run), points_for_full_weight);
  }

  /// All but those of one fold.
  std::vector<Curve*> curves(int folds = 1, int left_out = -1) {
    std::vector<Curve*> curves;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (fold_of(runs_[run], folds) != left_out) curves.push_back(&curves_[run]);
    }
    return curves;
  }

  std::vector<Sample> samples() const {
    std::vector<Sample> samples;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      const Curve& curve = curves_[run];
      const Duration* measured = curve.measured().data();
      for (const Result& result : curve.predict())
        samples.push_back({&runs_[run], curve.span(), curve.weight, *measured++, result, result.time});
    }
    return samples;
  }

  void predict_fold(int folds, int fold, std::span<const Unknown> unknowns, std::vector<Sample>& samples) {
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (fold_of(runs_[run], folds) != fold) continue;
      set_constants(unknowns, curves_[run]);
      auto sample = std::ranges::find(samples, &runs_[run], &Sample::run);
      for (const Result& result : curves_[run].predict()) (sample++)->left_out = result.time;
    }
  }

 private:
  int fold_of(const MeasuredRun& run, int folds) const {
    return static_cast<int>(std::distance(sources_.begin(), sources_.find(run.source))) % folds;
  }

  std::vector<MeasuredRun> runs_;
  std::deque<Curve> curves_;
  std::set<std::string> sources_;
};

std::vector<MeasuredRun> chosen_runs(const Arguments& arguments) {
  std::vector<MeasuredRun> runs = load_measurements(arguments.operands.front());
  if (const std::optional<Value> library = arguments.one(library_option))
    std::erase_if(runs, [&](const MeasuredRun& run) { return !same_name(run.library, library->text); });
  if (runs.empty()) throw InputError{{arguments.operands.front()}, "there is no run to fit to"};
  return runs;
}

std::string execute(const Arguments& arguments) {
  const FitSettings settings{.most_iterations = count_of(arguments, iterations_option, FitSettings{}.most_iterations)};
  const int folds = count_of(arguments, folds_option, 0);
  if (folds == 1) throw InputError{{"--folds"}, "one fold would leave out every source; give 2 or more"};
  std::optional<OutputFile> points;
  if (const std::optional<Value> path = arguments.one(points_option)) points.emplace(path->text);
  std::vector<MeasuredRun> runs;
  refuse_as_input(points, [&] { runs = chosen_runs(arguments); });
  Evidence evidence{std::move(runs)};
  const std::vector<Unknown> unknowns = fit(evidence.curves(), unknowns_of(evidence.curves()), settings);
  std::vector<Sample> samples = evidence.samples();
  for (int fold = 0; fold < folds; ++fold) {
    spdlog::info("fold {} of {}", fold + 1, folds);
    evidence.predict_fold(folds, fold, fit(evidence.curves(folds, fold), unknowns, settings), samples);
  }

  if (points) points->write(samples_csv(samples));
  if (const std::optional<Value> folder = arguments.one(write_option)) {
    for (const Unknown& unknown : unknowns) write_constant(folder->text, unknown);
    for (const auto& [machine, ranges] : likely_ranges(folds > 0 ? samples : std::vector<Sample>{}))
      write_likely_ranges(folder->text, machine, ranges);
  }
  std::string text;
  for (const Unknown& unknown : unknowns)
    text += fmt::format("{:<20}{:<24}{}\n", unknown.source, unknown.constant, rounded_text(unknown));
  return text + '\n' + error_tables(samples);
}

}  // namespace
}  // namespace collsim

int main(int argc, char** argv) {
  using namespace collsim;
  const Command command{
      .name = "collsim-fit",
      .is_program = true,
      .operands = {"FOLDER"},
      .summary = "Fits the bundled machines' constants to measurements, and says how well they predict.",
      .details = "FOLDER has runs.csv and points.csv, as docs/accuracy.md describes.",
      .examples = {"collsim-fit measurements --library nccl --folds 5 --write scenarios"},
      .option_groups = {{"Fit", {library_option, iterations_option, folds_option, write_option, points_option}}},
      .execute = execute};
  return run_lone_program(command, {argv + 1, argv + argc});
}
