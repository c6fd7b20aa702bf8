#include "sim/report/page/job_timeline.h"

#include <algorithm>
#include <map>
#include <vector>

#include "sim/report/page/film.h"

namespace collsim {
namespace {

constexpr std::size_t most_tasks_shown = 100'000;
constexpr std::size_t most_activities_shown = 20'000;
constexpr std::size_t fewest_tracks_shown = 4;
constexpr std::size_t most_tracks_shown = 128;

/// The critical path, and then each track's computations and its calls.
std::vector<std::vector<TaskId>> rows_of(const JobRecording& job) {
  std::vector<std::vector<TaskId>> rows(1);
  for (TaskId task = 0; task < std::ssize(job.tasks); ++task) {
    if (job.tasks[task].is_critical) rows.front().push_back(task);
  }
  std::size_t tasks = rows.front().size();
  for (std::size_t track = 0; track < std::min(job.tracks.size(), most_tracks_shown); ++track) {
    const auto& [computations, calls] = job.tracks[track].work;
    tasks += computations.size() + calls.size();
    if (track >= fewest_tracks_shown && tasks > most_tasks_shown) break;
    rows.insert(rows.end(), {computations, calls});
  }
  return rows;
}

}  // namespace

Json timeline_record(const JobRecording& job) {
  const std::vector<std::vector<TaskId>> rows = rows_of(job);
  std::vector<std::pair<std::size_t, const JobRecording::Task*>> by_start;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const TaskId task : rows[row]) by_start.emplace_back(row, &job.tasks[task]);
  }
  std::ranges::stable_sort(by_start, {}, [](const auto& entry) { return entry.second->times.start; });

  Duration end = job.end;
  Json tasks = Json::array();
  Json activities = Json::array();
  std::map<int, std::size_t> numbers;  // Of the activities that are shown.
  for (const auto& [row, task] : by_start) {
    if (tasks.size() == most_tasks_shown || activities.size() == most_activities_shown) {
      end = task->times.start;
      break;
    }
    const auto [number, is_new] = numbers.try_emplace(task->activity, activities.size());
    if (is_new) activities.push_back({job.activities[task->activity].kind, job.activities[task->activity].text});
    tasks.push_back({row, clock_of(task->times.start), clock_of(task->times.end), number->second});
  }
  Json names = Json::array();
  for (std::size_t track = 0; track < rows.size() / 2; ++track) names.push_back(job.tracks[track].name.substr(0, 80));
  return {{"tracks", std::move(names)},
          {"tracks_in_all", job.tracks.size()},
          {"activities", std::move(activities)},
          {"tasks", std::move(tasks)},
          {"end", clock_of(end)},
          {"whole", end == job.end},
          {"note", job.note}};
}

}  // namespace collsim
