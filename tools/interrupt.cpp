#include "tools/interrupt.h"

#include <atomic>
#include <csignal>
#include <string_view>

#include <unistd.h>

#include "tools/progress_line.h"

namespace collsim {
namespace {

constexpr unsigned seconds_to_answer = 1;
constexpr int shell_status_of_signal = 128;

constinit Progress progress;
constinit std::atomic<bool> was_interrupted = false;

void say(std::string_view text) { [[maybe_unused]] const auto lost = write(STDERR_FILENO, text.data(), text.size()); }

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
}

void on_interrupt(int /*signal*/) {
  if (was_interrupted.exchange(true)) end_as_interrupted();
  progress.stop();
  handle(SIGALRM, [](int /*signal*/) { end_as_interrupted(); });
  alarm(seconds_to_answer);
}

}  // namespace

Progress& program_progress() { return progress; }

void stop_on_interrupt() {
  // A shell starts a background job with SIGINT ignored, and means it to stay so.
  struct sigaction inherited {};
  sigaction(SIGINT, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) handle(SIGINT, on_interrupt);
}

void end_as_interrupted() {
  handle(SIGALRM, SIG_IGN);
  handle(SIGINT, SIG_DFL);
  if (isatty(STDERR_FILENO) != 0) say(wipe_line);
  say("collsim: interrupted\n");
  std::raise(SIGINT);
  _exit(shell_status_of_signal + SIGINT);  // The first process of a container outlives its own signals.
}

}  // namespace collsim
