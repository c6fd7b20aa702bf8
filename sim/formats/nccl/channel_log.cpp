// The rings and trees in the output of NCCL_DEBUG=INFO.
#include <algorithm>
#include <map>
#include <span>

#include <fmt/core.h>

#include "sim/formats/nccl/files.h"
#include "sim/formats/text.h"

namespace collsim {
namespace {

using importing::number_in;
using importing::words_of;
using nccl::ChannelLog;
using Words = std::span<const std::string_view>;

constexpr std::size_t most_channels = 128;  // RCCL's limit, which is the higher.

/// Of `9/-1/-1->8->0`, or in the oldest releases `0->8->9/-1/-1`: 8 and 0. Some write both, with `|` between.
std::optional<std::pair<int, int>> self_and_parent(std::string_view entry) {
  std::vector<std::string_view> parts = words_of(entry.substr(0, entry.find('|')), ">");
  if (parts.size() != 3 || !parts[0].ends_with('-') || !parts[1].ends_with('-')) return {};
  parts[0].remove_suffix(1);
  parts[1].remove_suffix(1);
  const std::string_view above = parts[parts[0].find('/') == std::string_view::npos ? 0 : 2];
  const std::optional<int> self = number_in(parts[1]);
  const std::optional<int> parent = above == "-1" ? -1 : number_in(above);
  return self && parent ? std::optional{std::pair{*self, *parent}} : std::nullopt;
}

/// Ranks interleave, and a communicator's size may come before its channels or after, so each thread is followed by
/// itself.
class LogReader {
 public:
  explicit LogReader(const std::string& source) : where_{source} {}

  /// Where output is torn, one line holds several messages.
  void read(const importing::Line& line) {
    where_.line = line.number;
    const std::vector<std::string_view> all = words_of(line.text);
    Words words{all};
    std::string_view thread;
    for (std::size_t i = 0; i + 3 < words.size(); ++i) {
      if (words[i + 2] != "NCCL" || words[i + 3] != "INFO") continue;
      read_message(thread, words.first(i));
      thread = words[i];
      words = words.subspan(i + 3);
      i = 0;
    }
    read_message(thread, words);
  }

  ChannelLog take() {
    if (!log_.communicators.empty()) return std::move(log_);
    throw InputError{{where_.source, 1},
                     "this is neither NCCL's graph XML, which starts with <graphs>, nor a log with rank 0's lines such "
                     "as `Channel 00/16 : 0 7 6 ...`, which NCCL_DEBUG=INFO prints"};
  }

 private:
  /// The communicator that a thread is setting up, and its lines so far.
  struct Thread {
    ChannelLog::Owner owner;
    std::optional<std::size_t> rings;
    std::optional<std::size_t> trees;
  };

  /// The prefix is `host:pid:tid`, after any launcher's.
  void read_message(std::string_view prefix, Words words) {
    const std::vector<std::string_view> fields = words_of(prefix, ":");
    const std::string_view host = fields.size() < 3 ? "" : fields[fields.size() - 3];
    Thread& thread = threads_[host.empty() ? host : std::string_view{host.begin(), prefix.end()}];
    if (std::ranges::count(words, "START") > 0) thread = {};
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (words[i] == "Channel" || words[i] == "Ring") read_ring(words.subspan(i + 1), thread);
      if (words[i] == "Trees") read_trees(words.subspan(i + 1), host, thread);
      read_fact(words[i], words[i + 1], thread.owner);
    }
    if (thread.rings) log_.communicators[*thread.rings].owner = thread.owner;
    if (thread.trees) log_.trees[*thread.trees].owner = thread.owner;
    if (std::ranges::count(words, "COMPLETE") > 0) thread = {};
  }

  static void read_fact(std::string_view word, std::string_view next, ChannelLog::Owner& owner) {
    // Where a split has no id, its number and colour tell it from its siblings.
    if (word == "commId" || word == "childCount" || word == "splitCount") owner.id = next;
    if (word == "color") owner.id += fmt::format("/{}", next);
    if (next == "nvls" && number_in(word)) owner.nvls_channels = number_in(word);
    if ((word == "nranks" || word == "nRanks") && number_in(next)) owner.ranks = number_in(next);
    if (word == "nNodes" && number_in(next)) owner.nodes = number_in(next);
  }

  /// `02/16 : 0 7 6`. The lines of connections start alike, and go on with an arrow.
  void read_ring(Words words, Thread& thread) {
    if (words.size() < 3 || words[1] != ":" || words[2] != "0" || (words.size() > 3 && words[3] == "->")) return;
    const std::vector<std::string_view> counts = words_of(words[0], "/");
    const std::optional<int> channel = counts.empty() ? std::nullopt : number_in(counts[0]);
    if (!channel) return;
    if (channel == 0) {
      thread.rings = log_.communicators.size();
      log_.communicators.push_back({.announced = counts.size() > 1 ? number_in(counts[1]) : std::nullopt});
    }
    // After a gap, the count tells what is missing.
    if (!thread.rings) return;
    std::vector<ChannelLog::Ring>& rings = log_.communicators[*thread.rings].rings;
    if (channel != std::ssize(rings)) return;
    if (rings.size() == most_channels)
      throw InputError{where_, fmt::format("no communicator has more than {} channels", most_channels)};
    ChannelLog::Ring& ring = rings.emplace_back(ChannelLog::Ring{.where = where_});
    for (words = words.subspan(2); !words.empty() && number_in(words[0]); words = words.subspan(1))
      ring.ranks.push_back(*number_in(words[0]));
  }

  /// `[0] 9/-1/-1->8->0 [1] ...`. A torn line has fewer entries than there are channels, and so is never used.
  void read_trees(Words words, std::string_view host, Thread& thread) {
    ChannelLog::Trees trees{.host = std::string{host}, .line = where_.line};
    for (; words.size() >= 2 && words[0] == fmt::format("[{}]", trees.parents.size()); words = words.subspan(2)) {
      const auto entry = self_and_parent(words[1]);
      if (!entry) return;
      trees.rank = entry->first;
      trees.parents.push_back(entry->second);
    }
    if (trees.parents.empty()) return;
    thread.trees = log_.trees.size();
    log_.trees.push_back(std::move(trees));
  }

  Location where_;
  std::map<std::string_view, Thread> threads_;
  ChannelLog log_;
};

}  // namespace

ChannelLog read_channel_log(std::string_view text, const std::string& source) {
  LogReader reader{source};
  for (const importing::Line& line : importing::lines_of(text)) reader.read(line);
  return reader.take();
}

}  // namespace collsim
