// Lets another thread watch a long computation, and stop it.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace collsim {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Work is counted in transfers. More may be announced at any time. Every method is safe in any thread, and `stop` in
/// a signal handler.
class Progress {
 public:
  void announce(std::int64_t work) { total_ += work; }
  /// Throws Interrupted once `stop` has been called.
  void advance(std::int64_t work) {
    done_ += work;
    if (stopped_) throw Interrupted{};
  }
  void stop() { stopped_ = true; }

  std::int64_t total() const { return total_; }
  std::int64_t done() const { return done_; }

 private:
  std::atomic<std::int64_t> total_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace collsim
