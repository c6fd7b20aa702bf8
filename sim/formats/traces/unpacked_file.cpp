#include "sim/formats/traces/unpacked_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iterator>

#include <fmt/core.h>
#include <zlib.h>

#include "sim/core/error.h"
#include "sim/core/read_watcher.h"
#include "sim/core/text_file.h"

namespace collsim::traces {

UnpackedFile::UnpackedFile(std::string path, Bytes limit)
    : path_{std::move(path)}, limit_{limit}, file_{nullptr, gzclose}, block_(1 << 16) {
  announce_read(path_);
  file_.reset(gzopen(path_.c_str(), "rb"));
  if (!file_) throw InputError{{path_}, fmt::format("can't read the file: {}", std::strerror(errno))};
  std::error_code has_no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path_, has_no_size); !has_no_size && !is_gzipped())
    check_file_size(size, limit_, path_);
}

bool UnpackedFile::is_gzipped() const { return gzdirect(file_.get()) == 0; }

std::string_view UnpackedFile::peek() {
  sgetc();
  return {gptr(), egptr()};
}

std::string UnpackedFile::rest() { return {std::istreambuf_iterator{this}, {}}; }

UnpackedFile::int_type UnpackedFile::underflow() {
  const int count = gzread(file_.get(), block_.data(), block_.size());
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) throw InputError{{path_}, fmt::format("can't read the file: {}", std::strerror(errno))};
  if (error != Z_OK) {
    throw InputError{{path_},
                     fmt::format("byte {}: the gzip data is {}", gzoffset(file_.get()),
                                 error == Z_BUF_ERROR ? "cut short" : "damaged")};
  }
  unpacked_ += count;
  check_file_size(unpacked_, limit_, path_);
  setg(block_.data(), block_.data(), block_.data() + count);
  return count > 0 ? traits_type::to_int_type(block_.front()) : traits_type::eof();
}

}  // namespace collsim::traces
