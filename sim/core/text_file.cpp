#include "sim/core/text_file.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/core/plain_text.h"
#include "sim/core/quantity_text.h"
#include "sim/core/read_watcher.h"

namespace collsim {

void check_file_size(std::uintmax_t size, Bytes limit, const std::string& path) {
  if (Bytes{static_cast<double>(size)} <= limit) return;
  throw InputError{{path}, fmt::format("the file is larger than the limit of {}", readable(limit))};
}

std::string read_text_file(const std::string& path, Bytes limit) {
  announce_read(path);
  std::string text;
  std::error_code has_no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    check_file_size(size, limit, path);
    text.reserve(size);
  }
  std::ifstream file{path, std::ios::binary};
  std::array<char, 1 << 16> block{};
  while (file) {
    file.read(block.data(), block.size());
    check_file_size(text.size() + file.gcount(), limit, path);  // A pipe does not tell its size.
    text.append(block.data(), file.gcount());
  }
  if (!file.eof()) throw InputError{{path}, fmt::format("can't read the file: {}", std::strerror(errno))};
  return plain_text(std::move(text));
}

}  // namespace collsim
