// What belongs to the work that a thread is doing, where one process does several pieces of work at once.
#pragma once

#include <utility>

namespace collsim {

/// Makes a thing this thread's, until it is destroyed. sim/core/threads.cpp hands each kind of thing on to the tasks of
/// a parallel loop.
template <typename Thing>
class Ambient {
 public:
  explicit Ambient(const Thing* thing) : before_{std::exchange(of_this_thread, thing)} {}
  Ambient(const Ambient&) = delete;
  Ambient& operator=(const Ambient&) = delete;
  ~Ambient() { of_this_thread = before_; }

  /// Null if there is none.
  static const Thing* current() { return of_this_thread; }

 private:
  static inline thread_local const Thing* of_this_thread = nullptr;

  const Thing* before_;
};

}  // namespace collsim
