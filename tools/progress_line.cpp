#include "tools/progress_line.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <string>

#include <fmt/core.h>
#include <unistd.h>

namespace collsim {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds quiet_start{1};
constexpr std::chrono::milliseconds between_looks{200};

std::string roughly(Seconds time) {
  const double seconds = time.count();
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

/// `working` leaves out the time that went on loading and planning, which will not come again.
std::string status(const Progress& progress, Seconds working) {
  const auto done = static_cast<double>(progress.done());
  if (done == 0) return "collsim: preparing";
  const double share = done / std::max(done, static_cast<double>(progress.total()));
  if (share == 1) return "collsim: working";
  return fmt::format("collsim: {:.0f}% done, about {} left", std::floor(100 * share),
                     roughly(working * (1 - share) / share));
}

void paint(const std::stop_token& stop, const Progress& progress) {
  const Clock::time_point start = Clock::now();
  Clock::time_point work_start = start;
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any alarm;
  bool shown = false;
  while (!alarm.wait_for(lock, stop, between_looks, [&] { return stop.stop_requested(); })) {
    const Clock::time_point now = Clock::now();
    if (progress.done() == 0) work_start = now;
    if (now - start < quiet_start) continue;
    // The cursor goes back, so that a warning takes the line's place and does not trail it.
    std::fputs(fmt::format("{}{}\r", wipe_line, status(progress, now - work_start)).c_str(), stderr);
    shown = true;
  }
  if (shown) std::fwrite(wipe_line.data(), 1, wipe_line.size(), stderr);
}

}  // namespace

ProgressLine::ProgressLine(const Progress& progress) {
  if (isatty(STDERR_FILENO) != 0) painter_ = std::jthread{paint, std::cref(progress)};
}

}  // namespace collsim
