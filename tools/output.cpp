#include "tools/output.h"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "sim/core/error.h"

namespace collsim {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

void check(std::error_code error, std::string_view name) {
  if (error) throw InputError{fmt::format("can't write {}: {}", name, error.message())};
}

std::error_code write_all(std::FILE* file, std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
  return written ? std::error_code{} : last_error();
}

std::error_code write_file(const fs::path& path, const char* mode, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return last_error();
  const std::error_code error = write_all(file, text);
  return std::fclose(file) == 0 ? error : last_error();
}

/// Writes beside `target`, then takes its place in one step.
std::error_code replace_file(const fs::path& target, std::string_view text) {
  const fs::path draft = target.parent_path() / fmt::format(".collsim-{}.tmp", getpid());
  std::error_code error = write_file(draft, "wx", text);
  if (error == std::errc::file_exists) return error;
  if (!error && fs::exists(target)) fs::permissions(draft, fs::status(target).permissions(), error);
  if (!error) fs::rename(draft, target, error);
  if (error) std::remove(draft.c_str());
  return error;
}

std::error_code writable(const fs::path& path) {
  return access(path.c_str(), W_OK) == 0 ? std::error_code{} : last_error();
}

}  // namespace

void write_standard_output(std::string_view text) { check(write_all(stdout, text), "to standard output"); }

OutputFile::OutputFile(std::string path) : name_{std::move(path)} {
  if (name_.empty()) throw InputError{"the output file's name is empty"};
  std::error_code error;
  const fs::file_status status = fs::status(name_, error);
  if (fs::is_directory(status)) check(std::make_error_code(std::errc::is_a_directory), name_);
  if (fs::exists(status)) check(writable(name_), name_);
  // /dev/stdout may lead to a plain file, but one that the shell holds open.
  if (fs::is_other(status) || fs::equivalent(name_, "/dev/stdout", error)) return;

  target_ = fs::weakly_canonical(fs::absolute(name_), error);
  check(error, name_);
  check(writable(target_.parent_path()), name_);
}

void OutputFile::write(std::string_view text) const {
  check(target_.empty() ? write_file(name_, "a", text) : replace_file(target_, text), name_);
}

}  // namespace collsim
