#include "sim/algorithms/planning/long_path.h"

#include <algorithm>
#include <limits>

namespace collsim {
namespace {

constexpr int unreachable = std::numeric_limits<int>::max();
/// Turns that always head for the goal go round in circles.
constexpr double share_of_random_turns = 0.25;

}  // namespace

LongPath::LongPath(const Lists<int>& neighbours, std::int64_t& budget)
    : neighbours_{neighbours}, budget_{budget}, places_(neighbours.size(), none), ways_left_(neighbours.size()) {
  for (int stop = 0; stop < neighbours.size(); ++stop) ways_left_[stop] = static_cast<int>(neighbours[stop].size());
  visit(static_cast<int>(std::min_element(ways_left_.begin(), ways_left_.end()) - ways_left_.begin()));
  budget_ -= std::ssize(neighbours.items());

  // When one end is stuck for good, the other may not be.
  for (int stuck_ends = 0; stuck_ends < 2;) {
    while (extend()) stuck_ends = 0;
    if (is_cycle() || budget_ <= 0) return;
    if (steer()) continue;
    ++stuck_ends;
    reverse_from(0);
  }
}

bool LongPath::is_cycle() const {
  return is_full() && std::ranges::count(neighbours_[path_.back()], path_.front()) > 0;
}

void LongPath::visit(int stop) {
  places_[stop] = static_cast<int>(path_.size());
  path_.push_back(stop);
  for (const int neighbour : neighbours_[stop]) --ways_left_[neighbour];
}

bool LongPath::extend() {
  int best = none;
  for (const int stop : neighbours_[path_.back()]) {
    if (places_[stop] == none && (best == none || ways_left_[stop] < ways_left_[best])) best = stop;
  }
  if (best != none) visit(best);
  return best != none;
}

/// Turns until the end is next to a goal, and says whether it got there.
bool LongPath::steer() {
  measure_distances();
  // A turn moves the end two legs. So on a grid, which has no odd cycle, a goal at an even distance is never met; the
  // best that a path through every stop can then do is to end near its start.
  const bool odd = distance(path_.back(), true) != unreachable;
  if (!odd && !is_full()) return false;
  const std::int64_t give_up_at = budget_ / 2;
  while (distance(path_.back(), odd) > (odd ? 1 : 2)) {
    if (budget_ <= give_up_at || !turn(odd)) return false;
  }
  return odd;
}

void LongPath::measure_distances() {
  distances_.assign(2 * places_.size(), unreachable);
  std::vector<int> queue;
  for (int stop = 0; stop < neighbours_.size(); ++stop) {
    if (is_full() ? stop != path_.front() : places_[stop] != none) continue;
    queue.push_back(2 * stop);
    distances_[queue.back()] = 0;
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int state = queue[next];
    for (const int neighbour : neighbours_[state / 2]) {
      const int reached = 2 * neighbour + 1 - state % 2;
      if (distances_[reached] != unreachable) continue;
      distances_[reached] = distances_[state] + 1;
      queue.push_back(reached);
    }
  }
  budget_ -= 2 * std::ssize(neighbours_.items());
}

bool LongPath::turn(bool odd) {
  const bool at_random = random_.fraction() < share_of_random_turns;
  int best_place = none;
  double best_score = 0;
  for (const int pivot : neighbours_[path_.back()]) {
    const int place = places_[pivot] + 1;
    if (places_[pivot] == none || place + 1 >= std::ssize(path_)) continue;
    const double score = random_.fraction() + (at_random ? 0 : distance(path_[place], odd));
    if (best_place != none && score >= best_score) continue;
    best_place = place;
    best_score = score;
  }
  if (best_place != none) reverse_from(best_place);
  return best_place != none;
}

void LongPath::reverse_from(int place) {
  std::reverse(path_.begin() + place, path_.end());
  budget_ -= std::ssize(path_) - place + std::ssize(neighbours_[path_.back()]);
  for (; place < std::ssize(path_); ++place) places_[path_[place]] = place;
}

Tour LongPath::tour() const {
  Tour tour;
  std::vector<bool> is_taken(places_.size());
  std::vector<int> stack;
  const auto take_branch = [&](int root) {
    for (stack.assign(1, root); !stack.empty();) {
      const int stop = stack.back();
      stack.pop_back();
      if (is_taken[stop]) continue;
      is_taken[stop] = true;
      tour.push_back(stop);
      std::copy_if(neighbours_[stop].rbegin(), neighbours_[stop].rend(), std::back_inserter(stack),
                   [&](int neighbour) { return places_[neighbour] == none; });
    }
  };
  for (const int stop : path_) take_branch(stop);
  for (int stop = 0; stop < neighbours_.size(); ++stop) take_branch(stop);
  return tour;
}

}  // namespace collsim
