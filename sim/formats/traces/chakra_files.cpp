#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/formats/text.h"
#include "sim/formats/traces/chakra.h"

namespace collsim::traces {
namespace {

constexpr std::string_view use_one_file = "move one file to a folder of its own to let it stand for all";

/// `step.3.et.gz` is `step.`, 3 and `.et`.
struct RankedName {
  std::string before;
  Rank rank = 0;
  std::string after;
};

std::optional<RankedName> split_name(const std::filesystem::path& path) {
  constexpr std::string_view digits = "0123456789";
  const std::string name = (path.extension() == ".gz" ? path.stem() : path.filename()).string();
  const std::size_t end = name.find_last_of(digits) + 1;
  if (end == 0) return std::nullopt;
  const std::size_t start = name.find_last_not_of(digits, end - 1) + 1;
  const std::optional<int> rank = importing::number_in(name.substr(start, end - start));
  if (!rank) return std::nullopt;
  return RankedName{name.substr(0, start), *rank, name.substr(end)};
}

std::map<Rank, std::string> files_beside(const std::filesystem::path& path, const RankedName& name) {
  std::map<Rank, std::string> files;
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator{absolute(path).parent_path(), unlisted}) {
    const std::optional<RankedName> other = split_name(entry.path());
    if (!other || other->before != name.before || other->after != name.after) continue;
    // A rank may have both a plain and a gzipped file.
    if (!files.contains(other->rank) || entry.path().extension() == path.extension())
      files[other->rank] = (path.parent_path() / entry.path().filename()).string();
  }
  files[name.rank] = path.string();
  return files;
}

}  // namespace

std::vector<RankTrace> read_chakra_files(const std::string& path) {
  std::vector<RankTrace> traces;
  const std::optional<RankedName> name = split_name(path);
  // The number in `gpt3.et` is no rank.
  if (!name || (name->rank != 0 && !name->before.ends_with('.'))) {
    traces.push_back(read_chakra_file(path));
    return traces;
  }

  const std::map<Rank, std::string> files = files_beside(path, *name);
  const auto require_files = [&](int ranks) {
    for (Rank rank = 0; files.size() > 1 && rank < ranks; ++rank) {
      if (files.contains(rank)) continue;
      throw InputError{{path},
                       fmt::format("the job has {} ranks, and the file of rank {} is missing: {}{}{}. Add it, or {}",
                                   ranks, rank, name->before, rank, name->after, use_one_file)};
    }
  };
  require_files(std::min(files.rbegin()->first, most_ranks) + 1);
  std::size_t operations = 0;
  std::size_t dependencies = 0;
  for (const auto& [rank, file] : files) {
    RankTrace& trace = traces.emplace_back(read_chakra_file(file));
    trace.rank = rank;
    if (trace.job_ranks > std::ssize(files)) require_files(*trace.job_ranks);
    operations += trace.operations.size();
    dependencies += trace.awaited.items().size();
    check_trace_size(operations, dependencies, file, fmt::format("record fewer steps, or {}", use_one_file));
  }
  return traces;
}

}  // namespace collsim::traces
