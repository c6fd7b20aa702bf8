#include "sim/engine/shortcuts/interpolation.h"

#include <algorithm>
#include <array>

#include "sim/core/threads.h"
#include "sim/engine/shortcuts/trials.h"
#include "sim/schedule/census.h"

namespace collsim {
namespace {

constexpr int most_steps = 2;
/// Times that are this close to a line are so because their events come in one order, and not by chance.
constexpr double rounding = 1e-7;
/// A batched run has a great many flows and few steps, so its time moves smoothly with the size, but for this.
constexpr double batches_noise = 0.002;

class Sweep {
 public:
  using Run = std::function<std::optional<Outcome>(double factor)>;

  Sweep(std::span<const double> factors, std::int64_t least_simulated, const Run& run)
      : factors_{factors}, least_simulated_{least_simulated}, run_{run}, outcomes_(factors.size()) {}

  std::vector<std::optional<Outcome>> finish() {
    const std::size_t last = factors_.size() - 1;
    const std::array anchors{last, last / 2, std::size_t{0}};
    in_parallel(std::min(anchors.size(), factors_.size()), [&](std::size_t index) { simulate(anchors[index]); });
    fill(0, last);
    return std::move(outcomes_);
  }

 private:
  void simulate(std::size_t index) { outcomes_[index] = run_(factors_[index]); }

  /// The two ends and the middle are known.
  void fill(std::size_t first, std::size_t last) {
    const std::size_t middle = (first + last) / 2;
    if (last - first < 3) return;
    if (is_straight(first, middle, last)) {
      fill_by_line(first, middle);
      fill_by_line(middle, last);
    } else {
      in_parallel([&] { halve(middle, last); }, [&] { halve(first, middle); });
    }
  }

  void halve(std::size_t first, std::size_t last) {
    if (last - first < 2) return;
    simulate((first + last) / 2);
    fill(first, last);
  }

  /// Sizes in a sweep are far apart, so the middle could be close to the line between the ends though the time bends
  /// near the first. That each half's line leads to the far end rules out any bend that goes one way.
  bool is_straight(std::size_t first, std::size_t middle, std::size_t last) const {
    if (!outcomes_[first] || !outcomes_[middle] || !outcomes_[last]) return false;
    const bool are_apart = factors_[first] < factors_[middle] && factors_[middle] < factors_[last];
    const bool are_slow = std::max(outcomes_[middle]->simulated, outcomes_[last]->simulated) > least_simulated_;
    const bool are_batched = std::ranges::all_of(std::array{first, middle, last}, [&](std::size_t index) {
      return std::ranges::count(outcomes_[index]->shortcuts, "batching") > 0;
    });
    const double tolerance = are_batched ? batches_noise : rounding;
    return are_apart && are_slow && agree(on_line(first, middle, last), outcomes_[last]->time, tolerance) &&
           agree(on_line(middle, last, first), outcomes_[first]->time, tolerance);
  }

  Duration on_line(std::size_t from, std::size_t to, std::size_t at) const {
    const double share = (factors_[at] - factors_[from]) / (factors_[to] - factors_[from]);
    return outcomes_[from]->time + (outcomes_[to]->time - outcomes_[from]->time) * share;
  }

  void fill_by_line(std::size_t first, std::size_t last) {
    std::vector<std::string> shortcuts = outcomes_[first]->shortcuts;
    for (const std::string& shortcut : outcomes_[last]->shortcuts) {
      if (std::ranges::count(shortcuts, shortcut) == 0) shortcuts.push_back(shortcut);
    }
    shortcuts.emplace_back("interpolation");
    for (std::size_t index = first + 1; index < last; ++index)
      outcomes_[index] = Outcome{on_line(first, last, index), outcomes_[last]->transfers, shortcuts};
  }

  std::span<const double> factors_;
  std::int64_t least_simulated_;
  const Run& run_;
  std::vector<std::optional<Outcome>> outcomes_;
};

}  // namespace

bool can_be_interpolated(const Schedule& schedule) {
  std::int64_t if_all_to_all = 0;
  for (const Part& part : schedule.parts) {
    const Program& program = *part.program;
    if (std::ssize(program.steps) > most_steps) return false;
    if_all_to_all += std::ssize(program.steps) * program.members * (program.members - 1);
  }
  const Census census = census_of(schedule);
  return census.transfers == census.distinct && 4 * census.transfers >= 3 * if_all_to_all;
}

std::vector<std::optional<Outcome>> interpolate(std::span<const double> factors, std::int64_t least_simulated,
                                                const std::function<std::optional<Outcome>(double factor)>& run) {
  return Sweep{factors, least_simulated, run}.finish();
}

}  // namespace collsim
