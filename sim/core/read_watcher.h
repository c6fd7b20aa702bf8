// Who is told of the files that a computation reads.
#pragma once

#include <functional>
#include <string>

#include "sim/core/ambient.h"

namespace collsim {

/// It may refuse the file by throwing. Several threads may call it at once.
using ReadWatcher = std::function<void(const std::string& path)>;
using WatchingReads = Ambient<ReadWatcher>;

/// Whatever opens a user's file calls this first.
inline void announce_read(const std::string& path) {
  if (const ReadWatcher* watcher = WatchingReads::current()) (*watcher)(path);
}

}  // namespace collsim
