#include "sim/core/listener.h"

#include <utility>

namespace collsim {
namespace {

thread_local const Listener* current = nullptr;

}  // namespace

const Listener* current_listener() { return current; }

Listening::Listening(const Listener* listener) : before_{std::exchange(current, listener)} {}

Listening::~Listening() { current = before_; }

}  // namespace collsim
