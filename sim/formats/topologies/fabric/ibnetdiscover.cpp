#include "sim/formats/topologies/fabric/ibnetdiscover.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/formats/csv_rows.h"
#include "sim/formats/topologies/fabric/subnet.h"

namespace collsim::importing {
namespace {

using Type = Subnet::Type;
constexpr std::size_t none = std::string_view::npos;
constexpr int most_ports = 255;

constexpr auto type_names = std::to_array<Named<Type>>({{"Switch", Type::network_switch},
                                                        {"SW", Type::network_switch},
                                                        {"Ca", Type::adapter},
                                                        {"Hca", Type::adapter},
                                                        {"Rt", Type::router}});

constexpr auto id_prefixes =
    std::to_array<Named<Type>>({{"S-", Type::network_switch}, {"H-", Type::adapter}, {"R-", Type::router}});

/// What one lane carries after its line code (nominal).
constexpr auto lane_rates = std::to_array<Named<Bandwidth>>({{"SDR", 2_Gbps},
                                                             {"DDR", 4_Gbps},
                                                             {"QDR", 8_Gbps},
                                                             {"FDR10", 10_Gbps},
                                                             {"FDR", 1364_Gbps / 100},
                                                             {"EDR", 25_Gbps},
                                                             {"HDR", 50_Gbps},
                                                             {"NDR", 100_Gbps},
                                                             {"XDR", 200_Gbps}});

template <typename Table>
auto look_up(const Table& table, std::string_view name) {
  const auto* row = std::ranges::find_if(table, [&](const auto& known) { return same_name(known.name, name); });
  return row == table.end() ? std::nullopt : std::optional{row->value};
}

/// From `4x` and `HDR`. None for `???`.
std::optional<Bandwidth> rate_of(std::string_view width, std::string_view generation) {
  const std::optional<int> lanes = number_in(width.substr(0, width.find('x')));
  const std::optional<Bandwidth> lane = look_up(lane_rates, generation);
  return lanes && *lanes > 0 && lane ? std::optional{*lane * *lanes} : std::nullopt;
}

/// Takes from `text` all up to the next `close`, and returns what stands between that and the `open` before it.
std::optional<std::string_view> take_between(std::string_view& text, char open, char close) {
  const std::size_t start = text.find(open);
  const std::size_t end = start == none ? none : text.find(close, start + 1);
  if (end == none) return std::nullopt;
  const std::string_view inside = text.substr(start + 1, end - start - 1);
  text.remove_prefix(end + 1);
  return inside;
}

/// It may have quotes of its own.
std::string_view description_in(std::string_view comment) {
  const std::size_t start = comment.find('"');
  return start == comment.rfind('"') ? "" : trimmed(comment.substr(start + 1, comment.rfind('"') - start - 1));
}

bool is_record(std::span<const std::string_view> words) {
  return words.size() > 2 && number_in(words[1]) && words[2].starts_with('"');
}

bool is_listed_port(std::span<const std::string_view> words) {
  return words.size() > 3 && number_in(words[1]) && number_in(words[2]) && words[3].starts_with("0x");
}

class SubnetReader {
 public:
  explicit SubnetReader(Import& import) : import_{import} {}

  Subnet read(std::span<const Line> lines) && {
    for (const Line& line : lines) {
      line_ = line.number;
      read_line(line.text);
    }
    check_end();
    return std::move(subnet_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError{import_.at(line_), fmt::format("{}; is the file cut short?", cause)};
  }

  /// Any other line is a comment, a title, a warning or a prompt.
  void read_line(std::string_view text) {
    constexpr std::string_view origin = "# Initiated from node ";
    const std::string_view word = first_word(text);
    if (text.starts_with(origin)) {
      origin_ = first_word(text.substr(origin.size()));
    } else if (text.starts_with('[') && record_ && text.find_first_not_of("0123456789", 1) != 1) {
      read_port(text, *record_);
    } else if (word.starts_with("vendid=")) {
      is_record_open_ = true;
    } else if (const std::optional<Type> type = look_up(type_names, word)) {
      const std::vector<std::string_view> words = words_of(text);
      if (is_record(words)) return read_record(text, *type);
      if (is_listed_port(words)) return read_listed_port(text, words);
      if (!subnet_.chips.empty()) refuse(fmt::format("'{:.60}' is not a whole record", text));
    }
  }

  int chip(std::string_view id, std::string_view description, std::optional<Type> type) {
    const auto [known, is_new] = numbers_.try_emplace(id, subnet_.chips.size());
    if (is_new) subnet_.chips.push_back({.id = id, .line = line_});
    Subnet::Chip& chip = subnet_.chips[known->second];
    if (!chip.has_record) {
      chip.description = description;
      chip.type = type.value_or(Type::unknown);
    }
    return known->second;
  }

  /// `Switch 41 "S-0ff0" # "description" ...`
  void read_record(std::string_view text, Type type) {
    const std::optional<std::string_view> id = take_between(text, '"', '"');
    if (!id) refuse("the record's id has no closing quote");
    const int number = chip(*id, description_in(text), type);
    subnet_.chips[number].has_record = true;
    record_ = number;
    is_record_open_ = true;
  }

  int port_number(std::optional<std::string_view> text) const {
    const std::optional<int> port = number_in(trimmed(text.value_or("")));
    if (!port || *port > most_ports) refuse(R"(a port's line reads like [1] "S-0ff0"[21], with ports up to 255)");
    return *port;
  }

  /// `[1](guid) "S-0ff0"[21](guid) # ... "description" lid 226 4xHDR ...`
  void read_port(std::string_view text, int record) {
    const int port = port_number(take_between(text, '[', ']'));
    const std::string_view id = take_between(text, '"', '"').value_or("");
    const int peer_port = port_number(id.empty() ? std::nullopt : take_between(text, '[', ']'));
    std::optional<Bandwidth> rate;
    bool has_rate = false;
    for (const std::string_view word : words_of(text.substr(text.rfind('"') + 1))) {
      const std::size_t cross = word.find('x');
      if (cross != none && !rate) rate = rate_of(word, word.substr(cross + 1));
      has_rate = has_rate || rate || word.ends_with('?');
    }
    is_last_rate_lost_ = !has_rate && has_rates_;
    has_rates_ = has_rates_ || has_rate;
    is_record_open_ = false;
    add_wire({record, port}, {chip(id, description_in(text), look_up(id_prefixes, id.substr(0, 2))), peer_port}, rate);
  }

  /// `CA 134 1 0x7cfe 4x EDR - SW 1719 10 0x7cff ( 'own name' - 'peer name' )`, or with no peer if it is unplugged.
  void read_listed_port(std::string_view text, std::span<const std::string_view> words) {
    const auto dash = static_cast<std::size_t>(
        std::ranges::find(words.first(std::min<std::size_t>(words.size(), 8)), "-") - words.begin());
    const bool is_plugged = dash < words.size() && words[dash] == "-";
    const std::size_t name_end = is_plugged ? text.find("' - '") : text.rfind('\'');
    const bool is_whole =
        is_plugged ? text.ends_with(')') && is_listed_port(words.subspan(dash + 1)) : text.ends_with('\'');
    if (!is_whole || name_end == none || name_end == text.find('\''))
      refuse("the port's line lacks the names at its end");

    const auto add = [&](std::span<const std::string_view> side, std::size_t open, std::size_t close) {
      const int number = chip(side[3], trimmed(text.substr(open + 1, close - open - 1)), look_up(type_names, side[0]));
      subnet_.chips[number].has_record = true;
      return Port{number, port_number(side[2])};
    };
    const Port own = add(words, text.find('\''), name_end);
    if (!is_plugged) return;
    const Port peer = add(words.subspan(dash + 1), name_end + 4, text.rfind('\''));
    add_wire(own, peer, rate_of(words[4], words[5]));
    if (unanswered_.erase(own.key()) == 0) unanswered_.emplace(peer.key(), line_);
  }

  struct Port {
    int chip = 0;
    int number = 0;

    std::int64_t key() const { return std::int64_t{chip} * (most_ports + 1) + number; }
  };

  /// Both ends list a cable. If they disagree on its rate, the lower counts.
  void add_wire(Port a, Port b, std::optional<Bandwidth> rate) {
    const auto [known, is_new] = wires_.try_emplace(std::min(a.key(), b.key()), subnet_.wires.size());
    if (is_new) subnet_.wires.push_back({a.chip, b.chip});
    std::optional<Bandwidth>& lowest = subnet_.wires[known->second].rate;
    if (rate) lowest = std::min(*rate, lowest.value_or(*rate));
  }

  /// Adapters are printed after switches, and last of all the one that ran the scan. With those records, a file that
  /// lacks others was trimmed on purpose.
  void check_end() {
    if (is_record_open_) refuse("the last record has no ports");
    if (is_last_rate_lost_) refuse("the last port has no rate");
    if (!unanswered_.empty()) {
      int line = line_;
      for (const auto& [port, listed_on] : unanswered_) line = std::min(line, listed_on);
      // A listing has no end mark, and people filter it with grep, so this proves nothing.
      import_.findings().assumed.push_back(
          {fmt::format("that the file is whole, though it lists the cable on line {} from one end only", line)});
    }
    const bool reaches_adapters = std::ranges::any_of(
        subnet_.chips, [](const Subnet::Chip& chip) { return chip.has_record && chip.type == Type::adapter; });
    for (const Subnet::Chip& chip : subnet_.chips) {
      if (chip.has_record || chip.is_aggregation_node()) continue;
      if (!reaches_adapters || chip.type == Type::unknown || (!origin_.empty() && chip.id.ends_with(origin_))) {
        refuse(fmt::format("the file ends with no record of '{}', which line {} names", chip.id, chip.line));
      }
      import_.remark("devices with no record of their own, which may have more cables", std::string{chip.id});
    }
  }

  Import& import_;
  Subnet subnet_;
  std::unordered_map<std::string_view, int> numbers_;  ///< Of chips, by id.
  std::unordered_map<std::int64_t, int> wires_;        ///< By the lower key of their two ports.
  std::unordered_map<std::int64_t, int> unanswered_;   ///< Ports that a listing has only as peers, with that line.
  int line_ = 0;
  std::optional<int> record_;
  std::string_view origin_;
  bool is_record_open_ = false;
  bool has_rates_ = false;
  bool is_last_rate_lost_ = false;
};

}  // namespace

bool is_ibnetdiscover(std::span<const Line> lines) {
  return std::ranges::any_of(lines, [](const Line& line) {
    if (!look_up(type_names, first_word(line.text))) return false;
    const std::vector<std::string_view> words = words_of(line.text);
    return is_record(words) || is_listed_port(words);
  });
}

FabricSketch read_ibnetdiscover(std::span<const Line> lines, Import& import) {
  FabricSketch fabric = fabric_of(SubnetReader{import}.read(lines), import);
  if (fabric.hosts.empty()) throw InputError{import.at(lines.back().number), "the file has no adapter, and so no host"};
  return fabric;
}

}  // namespace collsim::importing
