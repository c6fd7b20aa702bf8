#include "tools/messages.h"

#include <memory>
#include <mutex>
#include <vector>

#include <spdlog/sinks/dist_sink.h>
#include <spdlog/spdlog.h>

namespace collsim {
namespace {

/// It takes one message at a time.
class ListeningSink final : public spdlog::sinks::dist_sink_mt {
 public:
  using dist_sink::dist_sink;

 private:
  void sink_it_(const spdlog::details::log_msg& entry) override {
    const Message message{{entry.payload.data(), entry.payload.size()}, entry.level >= spdlog::level::warn};
    const Listener* listener = Listening::current();
    if (listener == nullptr || (*listener)(message)) dist_sink::sink_it_(entry);
  }
};

void put_listeners_before_the_log() {
  std::vector<spdlog::sink_ptr>& sinks = spdlog::default_logger()->sinks();
  sinks = {std::make_shared<ListeningSink>(sinks)};
}

}  // namespace

void listen_to(const std::function<void()>& work, const Listener& listener) {
  static std::once_flag once;
  std::call_once(once, put_listeners_before_the_log);
  const Listener in_turn = [&listener, outer = Listening::current()](const Message& message) {
    return listener(message) && (outer == nullptr || (*outer)(message));
  };
  const Listening listening{&in_turn};
  work();
}

}  // namespace collsim
