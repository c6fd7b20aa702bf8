// A value that is worked out when it is first needed.
#pragma once

#include <mutex>
#include <optional>

namespace collsim {

/// Threads may share it: one makes the value, and the others wait.
template <typename Value>
class Lazy {
 public:
  template <typename Make>
  const Value& get(const Make& make) const {
    const std::scoped_lock lock{mutex_};
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace collsim
