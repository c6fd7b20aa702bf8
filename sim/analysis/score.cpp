#include "sim/analysis/score.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "sim/analysis/field.h"

namespace collsim {
namespace {

double lead_of(const Result& winner, const std::vector<Result>& field) {
  if (field.size() == 1 || winner.time == Duration{}) return 1;
  Duration runner_up = Duration::infinite();
  for (const Result& result : field) {
    if (&result != &winner) runner_up = std::min(runner_up, result.time);
  }
  return runner_up / winner.time;
}

std::map<Bytes, const std::vector<Result>*> by_rising_size(const Comparison& comparison) {
  std::map<Bytes, const std::vector<Result>*> fields;
  for (const std::vector<Result>& field : comparison.by_size) fields.emplace(field.front().size, &field);
  return fields;
}

/// The fields are those of neighbouring sizes with different winners.
std::optional<Bytes> crossing_between(const std::vector<Result>& below, const std::vector<Result>& above) {
  // Over more than this, a pipeline's time or a library's is far from straight.
  constexpr double widest_ratio = 4;
  const Result& old_winner = fastest_of(below);
  const Result& new_winner = fastest_of(above);
  const Duration new_below = below[&new_winner - above.data()].time;
  const Duration old_above = above[&old_winner - below.data()].time;
  if (new_winner.size > widest_ratio * old_winner.size) return std::nullopt;
  if (!is_faster(old_winner.time, new_below) || !is_faster(new_winner.time, old_above)) return std::nullopt;
  const Duration behind = new_below - old_winner.time;
  return old_winner.size + (new_winner.size - old_winner.size) * (behind / (behind + old_above - new_winner.time));
}

}  // namespace

std::vector<Win> winners_of(const Comparison& comparison) {
  std::vector<Win> wins;
  const std::vector<Result>* below = nullptr;
  for (const auto& [size, field] : by_rising_size(comparison)) {
    const Result& winner = fastest_of(*field);
    if (wins.empty() || wins.back().algorithm != winner.algorithm) {
      wins.push_back({winner.algorithm, size});
      if (below != nullptr) wins.back().crossing = crossing_between(*below, *field);
    }
    below = field;
    wins.back().to = size;
    wins.back().lead = std::max(wins.back().lead, lead_of(winner, *field));
  }
  return wins;
}

std::vector<Miss> misses_of(const Comparison& comparison) {
  constexpr double least_lead = 1.01;
  std::vector<Miss> misses;
  bool missed_before = false;
  for (const auto& [size, field] : by_rising_size(comparison)) {
    const auto chosen = std::ranges::find_if(*field, &Result::is_chosen);
    const Result& best = *std::ranges::min_element(
        *field, {}, [](const Result& result) { return result.is_librarys ? result.time : Duration::infinite(); });
    const bool misses_here = chosen != field->end() && chosen->time > best.time * least_lead;
    const bool goes_on = std::exchange(missed_before, misses_here);
    if (!misses_here) continue;
    if (!goes_on || misses.back().chosen != chosen->algorithm || misses.back().better.algorithm != best.algorithm)
      misses.push_back({chosen->algorithm, {best.algorithm, size}});
    misses.back().better.to = size;
    misses.back().better.lead = std::max(misses.back().better.lead, chosen->time / best.time);
  }
  return misses;
}

std::vector<Score> scores_of(const Comparison& comparison) {
  std::vector<Score> scores;
  for (std::size_t entry = 0; entry < comparison.by_size.front().size(); ++entry) {
    Bandwidth sum;
    for (const std::vector<Result>& field : comparison.by_size) sum += field[entry].algorithm_bandwidth;
    scores.push_back(
        {comparison.by_size.front()[entry].algorithm, sum / static_cast<double>(comparison.by_size.size())});
  }
  std::ranges::stable_sort(scores, std::greater{}, &Score::mean_bandwidth);
  return scores;
}

}  // namespace collsim
