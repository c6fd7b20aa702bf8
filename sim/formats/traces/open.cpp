#include "sim/formats/traces/open.h"

#include <filesystem>

#include "sim/core/error.h"
#include "sim/formats/traces/assembly.h"
#include "sim/formats/traces/chakra.h"
#include "sim/formats/traces/kineto.h"
#include "sim/formats/traces/profile.h"
#include "sim/formats/traces/simai_workload.h"
#include "sim/formats/traces/unpacked_file.h"

namespace collsim {
namespace {

/// Text in UTF-16 has zeros too, but not side by side.
bool is_binary(std::string_view head) { return head.find(std::string(3, '\0')) != std::string_view::npos; }

}  // namespace

std::optional<Trace> open_trace(const std::string& path, const Topology& topology, LibraryName library) {
  using namespace traces;
  // To look into a pipe would use up its start.
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) return std::nullopt;
  UnpackedFile file{path};
  const std::string_view head = file.peek();
  std::vector<RankTrace> files;
  std::string format;
  if (starts_like_chakra(head)) {
    format = "chakra";
    files = read_chakra_files(path);
  } else if (starts_like_json(head)) {
    format = "pytorch";
    files.push_back(read_kineto(path));
  } else if (starts_like_simai_workload(head)) {
    format = "simai";
    files.push_back(read_simai_workload(path, topology.rank_count));
  } else if (file.is_gzipped() || path.ends_with(".et") || is_binary(head)) {
    throw InputError{{path},
                     "it does not start as a Chakra trace (schema 0.0.4 or later), a PyTorch profiler trace or a SimAI "
                     "workload does; an archive or a traffic CSV must be unpacked first"};
  } else {
    return std::nullopt;
  }
  Trace trace = assemble(files, topology, library);
  trace.format = format;
  return trace;
}

bool starts_like_trace(std::string_view head) {
  using namespace traces;
  constexpr std::string_view gzip_mark = "\x1f\x8b";
  return head.starts_with(gzip_mark) || starts_like_chakra(head) || starts_like_json(head) ||
         starts_like_simai_workload(head);
}

}  // namespace collsim
