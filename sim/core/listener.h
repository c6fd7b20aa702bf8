// Who hears what a computation logs, where one process does several at once.
#pragma once

#include <functional>
#include <string_view>

#include "sim/core/ambient.h"

namespace collsim {

struct Message {
  std::string_view text;
  bool is_warning = false;  ///< Or else it only informs.
};

/// Says whether the message is to go on to the log. Several threads may call it at once.
using Listener = std::function<bool(const Message&)>;
using Listening = Ambient<Listener>;

}  // namespace collsim
