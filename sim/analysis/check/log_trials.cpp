#include "sim/analysis/check/log_trials.h"

#include <algorithm>

#include <fmt/format.h>

#include "sim/analysis/check/seating.h"
#include "sim/libraries/nccl/environment/environment.h"
#include "sim/topology/kinds.h"

namespace collsim::checking {
namespace {

/// A sweep in steps of 1 MiB has thousands, and says no more for it.
constexpr std::size_t most_sizes = 64;
/// Each size of an all-to-all takes a transfer for every pair of ranks, so a large job gets fewer.
constexpr std::size_t most_pairs_times_sizes = std::size_t{1} << 23U;
constexpr std::size_t fewest_sizes = 6;

std::string names_of(std::span<const Reading> readings) {
  std::vector<std::string_view> names;
  for (const Reading& reading : readings) names.push_back(name_of(collective_names, reading.collective));
  return fmt::to_string(fmt::join(names, " or "));
}

/// Keeps the readings that pass, unless none does.
template <typename Test>
void prefer(std::vector<Reading>& readings, const Test& passes) {
  if (std::ranges::any_of(readings, passes)) std::erase_if(readings, std::not_fn(passes));
}

std::vector<Reading> readings_of(const LoggedRun& run, bool only_likely) {
  std::vector<Reading> readings = run.readings;
  if (const std::optional<int> size = listed_group_size(run))
    prefer(readings, [&](const Reading& reading) { return reading.allows(*size); });
  if (only_likely) prefer(readings, [](const Reading& reading) { return reading.is_likely; });
  return readings;
}

/// None if the user asked for another collective.
std::optional<Reading> choose_reading(const Site& site, const LoggedRun& run, bool is_alone) {
  const std::vector<Reading> readings = readings_of(run, !site.collective || !is_alone);
  if (site.collective) {
    const auto asked = std::ranges::find(readings, *site.collective, &Reading::collective);
    return asked != readings.end() ? std::optional{*asked} : std::nullopt;
  }
  if (readings.size() == 1) return readings.front();
  throw InputError{run.where,
                   fmt::format("the log does not say which collective ran; give --collective {}", names_of(readings))};
}

LibraryName library_for(const Site& site, const LoggedRun& run) {
  const LibraryName library = site.request.library.name.value_or(site.topology.library);
  if (library == run.library || (library == LibraryName::ideal && !site.request.library.name)) return run.library;
  throw InputError{
      run.where,
      fmt::format("this is a run of {}, which contradicts {}, whose library is {}", name_of(library_names, run.library),
                  site.request.library.name ? "--library" : site.topology.name, name_of(library_names, library))};
}

void take_sizes(Trial& trial) {
  const LoggedRun& log = trial.log;
  std::size_t count = most_sizes;
  if (trial.request.collective == Collective::all_to_all) {
    const std::size_t pairs = trial.request.participants.groups.front().size() * trial.ranks();
    count = std::clamp(most_pairs_times_sizes / pairs, fewest_sizes, most_sizes);
  }
  for (const int place : evenly_spread(log.sizes.size(), count)) {
    trial.request.sizes.push_back(log.sizes[place]);
    trial.measured.push_back(log.times[place]);
  }
  if (log.sizes.size() > count)
    trial.notes.push_back(fmt::format("Of the log's {} sizes, {} are used.", log.sizes.size(), count));
}

void take_launch(const Site& site, Trial& trial) {
  const LoggedRun& log = trial.log;
  LaunchMode& launch = trial.request.library.launch;
  if (site.launch) {
    launch = *site.launch;
  } else if (log.uses_graphs) {
    trial.notes.emplace_back("The run used CUDA graphs, which the model lacks, so small sizes may be faster.");
  } else if (log.gpus_per_thread > 1) {
    launch = LaunchMode::one_thread_many;
  } else if (log.threads > 1) {
    launch = LaunchMode::thread_per_gpu;
  } else if (!log.threads && log.library == LibraryName::nccl) {
    trial.knows_launch = false;
    trial.notes.emplace_back("The log has no banner, so a process for each GPU is assumed; give --launch.");
  }
}

void take_version(Trial& trial) {
  std::string& version = trial.request.library.version;
  if (!version.empty() || trial.log.library != LibraryName::nccl) return;
  if (trial.log.version.empty()) {
    trial.notes.emplace_back("The log does not say which NCCL ran, so the newest is assumed; give --library-version.");
    return;
  }
  try {
    nccl::parse_version(trial.log.version, trial.log.where);
    version = trial.log.version;
  } catch (const InputError&) {
    trial.notes.push_back(
        fmt::format("The model lacks NCCL {}, so the newest is assumed; give --library-version.", trial.log.version));
  }
}

/// Whether the model goes by a variable from the log. Files and NICs have names that mean something only on that
/// machine.
bool applies(const std::string& assignment, Trial& trial) {
  if (trial.log.library == LibraryName::hccl) return assignment.starts_with("HCCL_");
  if (assignment.find("_FILE=") != std::string::npos) return false;
  const nccl::Version version = nccl::version_asked_for(trial.request.library.version);
  try {
    // A release newer than the model brings a warning of its own.
    const std::size_t usual = nccl::parse_environment({}, version).warnings.size();
    if (!assignment.starts_with("NCCL_IB_HCA="))
      return nccl::parse_environment({&assignment, 1}, version).warnings.size() == usual;
  } catch (const InputError&) {
    // The real NCCL ran with it all the same.
  }
  trial.notes.push_back(
      fmt::format("The log's {} is left out; give it in the topology's terms with --env.", assignment));
  return false;
}

Trial trial_of(const Site& site, const LoggedRun& run, const Reading& reading, std::span<const Trial> earlier) {
  Trial trial{.log = run, .request = site.request};
  RunRequest& request = trial.request;
  request.collective = reading.collective;
  request.root = run.root;
  request.library.name = library_for(site, run);
  request.library.datatype = run.datatype;
  request.library.operation = run.operation;
  seat(site, reading, earlier, trial);
  take_sizes(trial);
  take_launch(site, trial);
  take_version(trial);
  std::vector<std::string> logged = run.environment;
  std::erase_if(logged, [&](const std::string& assignment) { return !applies(assignment, trial); });
  // The later of two wins.
  request.library.environment.insert(request.library.environment.begin(), logged.begin(), logged.end());
  return trial;
}

}  // namespace

std::vector<Trial> trials_of(const Site& site, std::span<const LoggedRun> runs) {
  std::vector<Trial> trials;
  for (const LoggedRun& run : runs) {
    if (const std::optional<Reading> reading = choose_reading(site, run, runs.size() == 1))
      trials.push_back(trial_of(site, run, *reading, trials));
  }
  if (trials.empty()) {
    throw InputError{runs.front().where, fmt::format("this is {}, and no run is the {} that --collective asks for",
                                                     names_of(readings_of(runs.front(), true)),
                                                     name_of(collective_names, *site.collective))};
  }
  return trials;
}

}  // namespace collsim::checking
