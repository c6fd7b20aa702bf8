// Where results go. A failure to write is an InputError.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace collsim {

/// From now on, a closed pipe or a file past its size limit is a failed write, and does not kill the process.
void survive_failed_writes();

void write_standard_output(std::string_view text);

/// A file that is written whole or not at all. Ctrl-C and the like wait for a write to end.
class OutputFile {
 public:
  /// Refuses a path that plainly can't be written, so that no simulation runs in vain.
  explicit OutputFile(std::string path);

  const std::string& name() const { return name_; }
  void write(std::string_view text) const;

 private:
  std::string name_;
  std::filesystem::path target_;  ///< With symbolic links followed; empty for a device or a pipe.
};

/// Does the `work` that comes before the write, and refuses it as soon as it reads `output`, by whatever name.
void refuse_as_input(const std::optional<OutputFile>& output, const std::function<void()>& work);

}  // namespace collsim
