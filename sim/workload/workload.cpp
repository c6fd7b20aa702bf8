#include "sim/workload/workload.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "sim/topology/yaml/fields.h"
#include "sim/workload/hugging_face.h"
#include "sim/workload/job_keys.h"
#include "sim/workload/workload_files.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

constexpr int deepest_model = 8;
constexpr std::size_t most_jobs = 1024;

/// Reports and sweeps tell jobs apart by their names.
void number_namesakes(std::vector<TrainingJob>& jobs) {
  std::map<std::string, std::vector<TrainingJob*>> by_name;
  for (TrainingJob& job : jobs) by_name[job.name].push_back(&job);
  for (const auto& [name, namesakes] : by_name) {
    for (std::size_t place = 0; namesakes.size() > 1 && place < namesakes.size(); ++place)
      namesakes[place]->name = fmt::format("{} ({})", name, place + 1);
  }
}

class Loader {
 public:
  explicit Loader(std::span<const Setting> settings) : settings_{settings} {}

  yaml::Value parse(std::string_view text, const std::string& source) { return as_ours(reader_.parse(text, source)); }

  /// A folder stands for its config.json.
  yaml::Value open(const std::string& name, const fs::path& folder, const Location& where) {
    if (const ScenarioFile* file = find_bundled(workload_files(), name))
      return parse(file->text, std::string{file->name});
    std::error_code error;
    const fs::path path = fs::is_directory(folder / name, error) ? folder / name / "config.json" : folder / name;
    if (!fs::exists(path, error) && !error) {
      throw InputError{where, fmt::format("'{}' is neither a file nor a bundled workload; choose one of: {}",
                                          path.string(), fmt::join(names_in(workload_files()), ", "))};
    }
    return as_ours(reader_.read_file(path.string()));
  }

  Workload workload_of(yaml::Value document) {
    Workload workload;
    if (const std::optional<yaml::Value> placement = take(document, "placement")) {
      workload.placement = placement->text();
      workload.placement_where = placement->where();
    }
    const std::optional<yaml::Value> jobs = take(document, "jobs");
    if (!jobs) {
      // What is wrong with the job as a whole has no line, and may well come from a setting.
      workload.jobs.emplace_back(job_of(document)).where = {document.where().source};
      return workload;
    }
    if (jobs->items().empty() || jobs->items().size() > most_jobs)
      throw InputError{jobs->where(), fmt::format("there must be from 1 to {} jobs", most_jobs)};
    // What stands beside the list holds for every job.
    for (const yaml::Value& job : jobs->items()) workload.jobs.push_back(job_of(overridden(document, job)));
    number_namesakes(workload.jobs);
    return workload;
  }

 private:
  yaml::Value as_ours(yaml::Value document) {
    if (document.shape != yaml::Shape::map)
      throw InputError{document.where(), "a workload is a map of keys, such as 'model: llama-3.1-8b' or 'layers: 32'"};
    if (is_hugging_face(document)) return from_hugging_face(document, reader_);
    take_version(document);
    return document;
  }

  yaml::Value overridden(yaml::Value base, const yaml::Value& changes) {
    for (const yaml::Value& entry : changes.entries()) put(base, *entry.key.text, entry, reader_);
    base.word = changes.word;
    return base;
  }

  /// Where a job has no shape of its own, its `model` is no mere label, and says where to find one.
  yaml::Value with_shape(const yaml::Value& job, int depth) {
    const yaml::Value* model = job.find("model");
    const bool has_shape = (job.find("layers") != nullptr && job.find("hidden") != nullptr) ||
                           (job.find("parameters") != nullptr && job.find("forward_flops") != nullptr);
    if (has_shape || model == nullptr) return job;
    if (depth == deepest_model) throw InputError{model->where(), "these files name each other as their model"};
    const Location where = model->where();
    const fs::path folder = where.line > 0 ? fs::path{where.source}.parent_path() : fs::path{};
    return overridden(with_shape(open(model->text(), folder, where), depth + 1), job);
  }

  yaml::Value value_of(const Setting& setting) {
    const std::string source = fmt::format("--set {}={}", setting.key, setting.value);
    if (!same_name(setting.key, "stage_layers")) return reader_.scalar(setting.value, source);
    return reader_.parse(setting.value.starts_with('[') ? setting.value : "[" + setting.value + "]", source);
  }

  TrainingJob job_of(yaml::Value job) {
    const yaml::Fields spelt_right{job, job_keys()};
    job = with_shape(job, 0);
    for (const Setting& setting : settings_) {
      if (is_workload_key(setting.key)) put(job, setting.key, value_of(setting), reader_);
    }
    return read_job(job);
  }

  std::span<const Setting> settings_;
  yaml::Reader reader_;
};

}  // namespace

bool is_workload_key(std::string_view key) {
  // Topologies have `ranks` too, and the others only say what the job is.
  const auto is_key = [&](std::string_view known) { return same_name(known, key); };
  return std::ranges::any_of(job_keys(), is_key) &&
         std::ranges::none_of(std::array{"ranks", "model", "description"}, is_key);
}

Workload load_workload(const std::string& name_or_path, std::span<const Setting> settings) {
  Loader loader{settings};
  return loader.workload_of(loader.open(name_or_path, {}, {"WORKLOAD"}));
}

Workload parse_workload(std::string_view text, const std::string& source_name, std::span<const Setting> settings) {
  Loader loader{settings};
  return loader.workload_of(loader.parse(text, source_name));
}

}  // namespace collsim
