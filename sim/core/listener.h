// Who hears what a computation logs, where one process does several at once.
#pragma once

#include <functional>
#include <string_view>

namespace collsim {

struct Message {
  std::string_view text;
  bool is_warning = false;  ///< Or else it only informs.
};

/// Says whether the message is to go on to the log. Several threads may call it at once.
using Listener = std::function<bool(const Message&)>;

/// That of what this thread is doing; null if there is none. The tasks of a parallel loop have that of the loop.
const Listener* current_listener();

/// Makes a listener this thread's, until it is destroyed.
class Listening {
 public:
  explicit Listening(const Listener* listener);
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening();

 private:
  const Listener* before_;
};

}  // namespace collsim
