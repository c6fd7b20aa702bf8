// Holding back some of what a computation logs.
#pragma once

#include <functional>

#include "sim/core/listener.h"

namespace collsim {

/// Does `work`, and shows `listener` what that logs, one message at a time. Those that it lets pass go on to any
/// listener further out, and then to the log. What other threads of the process do meanwhile is not touched.
void listen_to(const std::function<void()>& work, const Listener& listener);

}  // namespace collsim
