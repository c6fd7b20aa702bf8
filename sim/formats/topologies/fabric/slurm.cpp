#include "sim/formats/topologies/fabric/slurm.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/formats/csv_rows.h"
#include "sim/formats/topologies/fabric/hostlist.h"
#include "sim/routing/components.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

using Sort = FabricSketch::Sort;

enum class Key : std::uint8_t { switch_name, block_name, ring_name, nodes, switches, block_sizes, ignored };

constexpr auto keys = std::to_array<Named<Key>>({{"SwitchName", Key::switch_name},
                                                 {"BlockName", Key::block_name},
                                                 {"RingName", Key::ring_name},
                                                 {"Nodes", Key::nodes},
                                                 {"Switches", Key::switches},
                                                 {"LinkSpeed", Key::ignored},
                                                 {"BlockSizes", Key::block_sizes},
                                                 {"BlockSize", Key::block_sizes},
                                                 {"BlockIndex", Key::ignored},
                                                 {"AggregatedBlock", Key::ignored},
                                                 {"Level", Key::ignored}});

using Entry = std::map<Key, std::string>;

bool starts_entry(const Line& line) {
  const std::size_t equals = line.text.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string_view key = trimmed(line.text.substr(0, equals));
  return std::ranges::any_of(std::span{keys}.first(3),
                             [&](const Named<Key>& known) { return same_name(known.name, key); });
}

/// Above the first entry, such a line is no title, but one whose name is misspelt or does not come first.
bool sets_a_key(std::string_view content) {
  return std::ranges::any_of(
      keys, [&](const Named<Key>& known) { return boost::icontains(content, fmt::format("{}=", known.name)); });
}

/// There may be spaces around `=`, and after a comma.
Entry read_entry(std::string_view text, const Location& where) {
  Entry entry;
  while (!(text = trimmed(text)).empty()) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
      throw InputError{where, fmt::format("'{:.40}' is not Key=Value; is the line cut short?", text)};
    }
    std::string& value = entry[row_named(keys, trimmed(text.substr(0, equals)), "key", where).value];
    text.remove_prefix(equals + 1);
    for (bool is_open = true; is_open && !(text = trimmed(text)).empty();) {
      const std::string_view word = first_word(text);
      if (word.find('=') != std::string_view::npos) break;
      value += word;
      is_open = word.ends_with(',');
      text.remove_prefix(word.size());
    }
    std::erase(value, '"');
  }
  return entry;
}

class SlurmReader {
 public:
  explicit SlurmReader(Import& import) : import_{import} {}

  FabricSketch read(std::string_view file) && {
    const std::vector<Line> lines = lines_of(file);
    std::string text;
    bool has_started = false;
    for (const Line& line : lines) {
      const std::string_view content = trimmed(line.text.substr(0, line.text.find('#')));
      if (same_name(first_word(content), "include")) {
        throw InputError{import_.at(line.number), "Include is not followed; put that file's lines in its place"};
      }
      has_started = has_started || starts_entry(line) || sets_a_key(content);
      const bool is_prompt =
          content.find_first_of("$@") != std::string_view::npos && content.find('=') == std::string_view::npos;
      if (!has_started || is_prompt) continue;
      text += content;
      if (text.ends_with('\\')) {
        text.pop_back();
      } else {
        add(read_entry(std::exchange(text, ""), import_.at(line.number)), line.number);
      }
    }
    if (!text.empty())
      throw InputError{import_.at(lines.back().number),
                       "the last line is continued, but nothing follows; is the file cut short?"};
    if (fabric_.hosts.empty())
      throw InputError{import_.at(lines.back().number), "the file lists no Nodes; is it cut short?"};
    if (!fabric_.blocks.empty() && !has_block_sizes_) doubt_the_end(file.ends_with('\n'), lines.back().number);
    if (fabric_.switches.empty()) switch_the_blocks();
    add_trunks();
    doubt_loose_leaves();
    return std::move(fabric_);
  }

 private:
  struct Switch {
    int line = 0;
    std::vector<std::string> children;
  };

  /// BlockSizes closes a file of blocks, though Slurm can do without it.
  void doubt_the_end(bool has_line_end, int line) {
    if (!has_line_end) {
      throw InputError{
          import_.at(line),
          "the file has no BlockSizes and stops in the middle of a line; is it cut short? If not, end the line"};
    }
    import_.findings().assumed.push_back({"that the file is whole, though it has no BlockSizes"});
  }

  /// A tree has no end mark, but most files list the upper switches last, and without them it falls apart.
  void doubt_loose_leaves() {
    Components parts(fabric_.switches.size());
    for (const FabricSketch::Wire& wire : fabric_.wires) {
      if (wire.is_trunk()) parts.join(wire.a.index, wire.b.index);
    }
    for (int other = 1; other < std::ssize(fabric_.switches); ++other) {
      if (parts.leader(other) == parts.leader(0)) continue;
      import_.findings().assumed.push_back({fmt::format("that the file is whole, though no switch joins {} and {}",
                                                        fabric_.switches[0], fabric_.switches[other])});
      return;
    }
  }

  void count_wires(std::size_t more, int line) {
    wires_ += more;
    if (wires_ > most_links || fabric_.hosts.size() > most_ranks) {
      throw InputError{import_.at(line),
                       fmt::format("this passes the limit of {} hosts or {} links", most_ranks, most_links)};
    }
  }

  std::vector<int> hosts_in(const std::string& list, int line) {
    std::vector<int> hosts;
    for (std::string& name : expand_hostlist(list == "(null)" ? "" : list, import_.at(line))) {
      const auto [known, is_new] = hosts_.try_emplace(name, fabric_.hosts.size());
      if (is_new) fabric_.hosts.push_back({std::move(name)});
      hosts.push_back(known->second);
    }
    count_wires(hosts.size(), line);
    return hosts;
  }

  int add_switch(const std::string& name, int line) {
    if (!numbers_.try_emplace(name, switches_.size()).second) {
      throw InputError{import_.at(line), fmt::format("'{}' is defined twice", name)};
    }
    fabric_.switches.push_back(name);
    switches_.push_back({line});
    return static_cast<int>(switches_.size()) - 1;
  }

  void hang(const std::vector<int>& hosts, int leaf) {
    leaves_of_.resize(fabric_.hosts.size(), -1);
    for (const int host : hosts) {
      const int earlier = std::exchange(leaves_of_[host], leaf);
      if (earlier == leaf) continue;
      if (earlier >= 0) import_.remark("hosts on more than one leaf", fabric_.hosts[host].name);
      fabric_.wires.push_back({{Sort::host, host}, {Sort::network_switch, leaf}});
    }
  }

  void add(Entry entry, int line) {
    has_block_sizes_ = has_block_sizes_ || entry.contains(Key::block_sizes);
    if (entry.contains(Key::block_name)) {
      fabric_.blocks.push_back(hosts_in(entry[Key::nodes], line));
      block_lines_.emplace_back(entry[Key::block_name], line);
    } else if (entry.contains(Key::ring_name)) {
      add_ring(hosts_in(entry[Key::nodes], line));
    } else if (entry.contains(Key::switch_name)) {
      const int number = add_switch(entry[Key::switch_name], line);
      if (!entry[Key::switches].empty() && entry[Key::switches] != "(null)") {  // scontrol lists the Nodes below, too.
        switches_[number].children = expand_hostlist(entry[Key::switches], import_.at(line));
        count_wires(switches_[number].children.size(), line);
      } else if (!entry[Key::nodes].empty()) {
        hang(hosts_in(entry[Key::nodes], line), number);
      } else {
        throw InputError{import_.at(line), fmt::format("switch '{}' needs Nodes or Switches; is the line cut short?",
                                                       entry[Key::switch_name])};
      }
    } else if (!entry.empty() && !entry.contains(Key::block_sizes) && !entry.contains(Key::ignored)) {
      throw InputError{import_.at(line), "the line needs a SwitchName, a BlockName or a RingName"};
    }
  }

  void add_ring(const std::vector<int>& hosts) {
    for (std::size_t i = hosts.size() > 2 ? 0 : 1; i < hosts.size(); ++i) {
      const int before = hosts[(i + hosts.size() - 1) % hosts.size()];
      if (before != hosts[i]) fabric_.wires.push_back({{Sort::host, before}, {Sort::host, hosts[i]}});
    }
  }

  /// Blocks say which hosts are near each other, and nothing of the network.
  void switch_the_blocks() {
    for (std::size_t block = 0; block < fabric_.blocks.size(); ++block) {
      hang(fabric_.blocks[block], add_switch(block_lines_[block].first, block_lines_[block].second));
    }
    if (fabric_.blocks.size() < 2) return;
    switches_.push_back({0, fabric_.switches});
    fabric_.switches.emplace_back("spine");
    import_.findings().assumed.push_back({"a leaf for each block, and one switch above them"});
  }

  /// From the leaves up.
  void add_trunks() {
    std::vector<std::vector<int>> parents(switches_.size());
    std::vector<std::size_t> waiting(switches_.size());
    std::vector<int> ready;
    for (int parent = 0; parent < std::ssize(switches_); ++parent) {
      for (const std::string& name : switches_[parent].children) {
        const auto child = numbers_.find(name);
        if (child == numbers_.end()) {
          throw InputError{import_.at(switches_[parent].line),
                           fmt::format("switch '{}' is never defined; is the file cut short?", name)};
        }
        parents[child->second].push_back(parent);
      }
      waiting[parent] = switches_[parent].children.size();
      if (waiting[parent] == 0) ready.push_back(parent);
    }
    for (std::size_t next = 0; next < ready.size();) {
      const int child = ready[next++];
      for (const int parent : parents[child]) {
        fabric_.wires.push_back({{Sort::network_switch, child}, {Sort::network_switch, parent}});
        if (--waiting[parent] == 0) ready.push_back(parent);
      }
    }
    if (ready.size() == switches_.size()) return;
    const auto stuck = std::ranges::max_element(waiting) - waiting.begin();
    throw InputError{import_.at(switches_[stuck].line),
                     fmt::format("the switches below '{}' form a circle", fabric_.switches[stuck])};
  }

  Import& import_;
  FabricSketch fabric_;
  std::unordered_map<std::string, int> hosts_;
  std::unordered_map<std::string, int> numbers_;  ///< Of switches.
  std::vector<Switch> switches_;
  std::vector<int> leaves_of_;  ///< By host, the last that listed it.
  std::vector<std::pair<std::string, int>> block_lines_;
  std::size_t wires_ = 0;
  bool has_block_sizes_ = false;
};

}  // namespace

bool is_slurm_topology(std::span<const Line> lines) { return std::ranges::any_of(lines, starts_entry); }

FabricSketch read_slurm_topology(std::string_view text, Import& import) { return SlurmReader{import}.read(text); }

}  // namespace collsim::importing
