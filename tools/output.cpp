#include "tools/output.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "sim/core/error.h"
#include "sim/core/read_watcher.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

/// While one lives, the signals by which people and schedulers end a program wait, whichever thread they reach.
class SignalsHeld {
 public:
  SignalsHeld() {
    struct sigaction note {};
    note.sa_handler = [](int signal) { arrived |= 1U << signal; };
    note.sa_flags = SA_RESTART;
    for (std::size_t index = 0; index < signals.size(); ++index) sigaction(signals[index], &note, &before_[index]);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() {
    for (std::size_t index = 0; index < signals.size(); ++index) sigaction(signals[index], &before_[index], nullptr);
    const unsigned waiting = arrived.exchange(0);
    for (const int signal : signals) {
      if ((waiting & 1U << signal) != 0) std::raise(signal);
    }
  }

 private:
  static constexpr std::array signals{SIGHUP, SIGINT, SIGTERM, SIGALRM};  // Ctrl-C sets an alarm.
  static inline std::atomic<unsigned> arrived = 0;
  static inline std::mutex one_at_a_time;

  std::scoped_lock<std::mutex> turn_{one_at_a_time};
  std::array<struct sigaction, signals.size()> before_{};
};

std::error_code last_error() { return {errno, std::generic_category()}; }

void check(std::error_code error, std::string_view name) {
  if (error) throw InputError{fmt::format("can't write {}: {}", name, error.message())};
}

std::error_code write_all(std::FILE* file, std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
  return written ? std::error_code{} : last_error();
}

std::error_code append_to_file(const fs::path& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "a");
  if (file == nullptr) return last_error();
  const std::error_code error = write_all(file, text);
  return std::fclose(file) == 0 ? error : last_error();
}

/// Writes beside `target`, then takes its place in one step.
std::error_code replace_file(const fs::path& target, std::string_view text) {
  const SignalsHeld until_the_draft_is_gone;
  // Not by the process's number, which every run in a container shares with any that was killed before.
  const fs::path draft = target.parent_path() / fmt::format(".collsim-{:08x}.tmp", std::random_device{}());
  std::FILE* file = std::fopen(draft.c_str(), "wx");
  if (file == nullptr) return last_error();
  std::error_code error;
  std::error_code is_new;
  if (const fs::file_status old = fs::status(target, is_new); !is_new) fs::permissions(draft, old.permissions(), error);
  if (!error) error = write_all(file, text);
  // Or after a power cut the new name might lead to an empty file.
  if (!error && fsync(fileno(file)) != 0) error = last_error();
  if (std::fclose(file) != 0 && !error) error = last_error();
  if (!error) fs::rename(draft, target, error);
  if (error) std::remove(draft.c_str());
  return error;
}

std::error_code writable(const fs::path& path) {
  return access(path.c_str(), W_OK) == 0 ? std::error_code{} : last_error();
}

}  // namespace

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void write_standard_output(std::string_view text) { check(write_all(stdout, text), "to standard output"); }

OutputFile::OutputFile(std::string path) : name_{std::move(path)} {
  if (name_.empty()) throw InputError{"the output file's name is empty"};
  std::error_code error;
  const fs::file_status status = fs::status(name_, error);
  if (error != std::errc::no_such_file_or_directory) check(error, name_);
  if (fs::is_directory(status)) check(std::make_error_code(std::errc::is_a_directory), name_);
  if (fs::exists(status)) check(writable(name_), name_);
  // These may lead to a plain file, but one that the shell holds open.
  if (fs::is_other(status) || fs::equivalent(name_, "/dev/stdout", error) ||
      fs::equivalent(name_, "/dev/stderr", error))
    return;

  // A link may lead to a file that is yet to be made. A circle of links was refused above.
  target_ = fs::absolute(name_, error);
  check(error, name_);
  while (fs::is_symlink(target_, error)) target_ = target_.parent_path() / fs::read_symlink(target_);
  check(writable(target_.parent_path()), name_);
}

void OutputFile::write(std::string_view text) const {
  check(target_.empty() ? append_to_file(name_, text) : replace_file(target_, text), name_);
}

void refuse_as_input(const std::optional<OutputFile>& output, const std::function<void()>& work) {
  std::error_code is_new;
  if (!output || !fs::is_regular_file(output->name(), is_new)) return work();
  const std::string& name = output->name();
  const auto refuse = [&] {
    throw InputError{fmt::format("can't write {}: it is one of the inputs; name a new file", name)};
  };
  std::atomic<bool> is_an_input = false;
  const ReadWatcher watcher = [&](const std::string& path) {
    if (std::error_code is_no_file; !fs::equivalent(path, name, is_no_file)) return;
    is_an_input = true;
    refuse();
  };
  const WatchingReads watching{&watcher};
  work();
  if (is_an_input) refuse();  // Some work outlives a refusal, as a sweep does that of one design.
}

}  // namespace collsim
