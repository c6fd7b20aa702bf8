// Work on all cores. Every parallel loop comes through here, so that ThreadSanitizer can follow it.
#pragma once

#include <cstddef>
#include <functional>

namespace collsim {

/// Does tasks 0 to `count` - 1, in any order. Loops may nest. If a task throws, those that have not begun are dropped,
/// those that have begun run to their end, and the caller gets the exception.
void in_parallel(std::size_t count, const std::function<void(std::size_t index)>& task);
void in_parallel(const std::function<void()>& one, const std::function<void()>& other);

/// A thread that waits for a loop takes up other tasks meanwhile. Within `work`, it takes up only those of `work`.
void in_isolation(const std::function<void()>& work);

/// The loops within `work` use at most so many cores.
void on_cores(int count, const std::function<void()>& work);
int usable_cores();

}  // namespace collsim
