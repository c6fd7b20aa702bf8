// A file that may be gzipped, read a block at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <streambuf>
#include <string>
#include <vector>

#include "sim/core/units.h"

struct gzFile_s;

namespace collsim::traces {

inline constexpr Bytes largest_trace_file = 64_GiB;

/// Reading throws an InputError if the file is damaged, or unpacks to more than `limit`.
class UnpackedFile final : public std::streambuf {
 public:
  explicit UnpackedFile(std::string path, Bytes limit = largest_trace_file);

  bool is_gzipped() const;
  /// The next bytes, up to a block of them, which stay unread. Empty at the end.
  std::string_view peek();
  std::string rest();

 private:
  int_type underflow() override;

  std::string path_;
  Bytes limit_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> block_;
  std::uintmax_t unpacked_ = 0;
};

}  // namespace collsim::traces
