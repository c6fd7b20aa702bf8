#include "sim/formats/topologies/node/smi_matrix.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/routing/components.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

struct Word {
  std::string_view text;
  int line = 0;
};

/// Bars come from Markdown tables. A paste may lose or mangle a colour code's escape byte, and leave `^[[4m`.
std::vector<std::string_view> plain_words(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::string_view word : words_of(line, " |")) {
    if (word.ends_with("[0m")) word = word.substr(0, word.find_first_of("[^\\\xE2\xEF"));
    if (const std::size_t code = word.rfind("[4m"); code != std::string_view::npos) word.remove_prefix(code + 3);
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

struct Header {
  std::size_t line = 0;
  std::size_t word = 0;
};

/// The first line in which the first accelerator is followed by another column.
std::optional<Header> find_header(std::span<const Line> lines, std::string_view prefix) {
  const std::string first = fmt::format("{}0", prefix);
  const auto is_column = [&](std::string_view word) {
    return number_after(prefix, word) == 1 || word == "CPU" || word == "NIC0" || word.starts_with("mlx");
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].text.find(first) == std::string_view::npos || lines[i].text.starts_with('#')) continue;
    const std::vector<std::string_view> words = plain_words(lines[i].text);
    const auto start = std::ranges::find(words, first);
    if (words.end() - start < 2) continue;
    const bool has_row_below =
        i + 1 < lines.size() && plain_words(lines[i + 1].text).size() > 1 && first_word(lines[i + 1].text) == first;
    if (is_column(start[1]) || has_row_below) return Header{i, static_cast<std::size_t>(start - words.begin())};
  }
  return std::nullopt;
}

/// Newer versions of npu-smi number chips, not cards.
std::string_view npu_prefix(std::span<const Line> lines) { return find_header(lines, "Phy-ID") ? "Phy-ID" : "NPU"; }

struct Cell {
  std::optional<Distance> distance;  ///< None where a faster link hides it.
  int links = 0;
  bool is_switched = false;

  bool operator==(const Cell&) const = default;
};

constexpr auto cell_names = std::to_array<Named<Cell>>({{"PIX", {Distance::one_switch}},
                                                        {"PXB", {Distance::switches}},
                                                        {"PHB", {Distance::one_cpu}},
                                                        {"NODE", {Distance::one_cpu}},
                                                        {"SYS", {Distance::cpus}},
                                                        {"SOC", {Distance::cpus}},
                                                        {"NV#", {{}, 1}},
                                                        {"HCCS", {{}, 1}},
                                                        {"SIO", {{}, 1}},
                                                        {"HCCS_SW", {{}, 1, true}},
                                                        {"NA", {}},
                                                        {"N/A", {}}});

struct Matrix {
  int gpus = 0;
  std::vector<std::string_view> names;  ///< The accelerators come first.
  std::vector<std::vector<Cell>> cells;
  std::vector<std::string_view> affinities;  ///< The cores nearest each accelerator.

  int size() const { return static_cast<int>(names.size()); }
};

/// Goes word by word, so that it reads lines that a narrow terminal wrapped or a launcher prefixed.
class MatrixReader {
 public:
  MatrixReader(std::span<const Line> lines, std::string_view prefix, Import& import)
      : import_{import}, last_line_{lines.back().number} {
    const Header header = find_header(lines, prefix).value();
    for (const Line& line : lines.subspan(header.line)) {
      for (const std::string_view word : plain_words(line.text)) words_.push_back({word, line.number});
    }
    next_ = header.word;
    read_columns(prefix);
    while (std::ssize(matrix_.cells) < matrix_.size()) read_row();
    read_nic_legend();
  }

  const Matrix& matrix() const { return matrix_; }

 private:
  bool is_at(std::string_view text) const { return next_ < words_.size() && words_[next_].text == text; }

  void read_columns(std::string_view prefix) {
    const int line = words_[next_].line;
    const std::string_view first = words_[next_].text;
    do {
      const std::string_view name = words_[next_++].text;
      if (number_after(prefix, name) && matrix_.gpus == matrix_.size()) ++matrix_.gpus;
      matrix_.names.push_back(name);
    } while (next_ < words_.size() && !is_at("CPU") && !is_at("NUMA") && !is_at(first));
    has_affinity_ = is_at("CPU");
    if (matrix_.size() > most_devices_in_node) {
      throw InputError{import_.at(line),
                       fmt::format("the matrix has more columns than the limit of {}", most_devices_in_node)};
    }
  }

  Cell read_cell(const Word& word) const {
    if (const std::optional<int> links = number_after("NV", word.text); links && *links <= most_cables)
      return {{}, *links};
    if (word.text == "OK" || word.text.ends_with("NS")) {
      throw InputError{import_.at(word.line),
                       "this is the matrix of `topo -p2p`, which shows no links; give that of `nvidia-smi topo -m`"};
    }
    return row_named(cell_names, word.text, "kind of connection", import_.at(word.line)).value;
  }

  void reconcile(std::size_t row, std::size_t column) {
    Cell& one = matrix_.cells[row][column];
    Cell& other = matrix_.cells[column][row];
    if (one == other) return;
    import_.remark("pairs whose rows disagree, given the worse connection",
                   fmt::format("{}:{}", matrix_.names[column], matrix_.names[row]));
    if (std::pair{-one.links, one.distance} < std::pair{-other.links, other.distance}) one = other;
    other = one;
  }

  void read_row() {
    const std::size_t row = matrix_.cells.size();
    const std::string_view name = matrix_.names[row];
    while (next_ < words_.size() && !is_at(name)) ++next_;
    if (next_ == words_.size()) {
      throw InputError{import_.at(last_line_),
                       fmt::format("the matrix has a column for {} but no row; is the file cut short?", name)};
    }
    const int line = words_[next_++].line;
    std::vector<Cell>& cells = matrix_.cells.emplace_back();
    for (std::size_t column = 0; column < matrix_.names.size(); ++column, ++next_) {
      if (next_ == words_.size() || (row + 1 < matrix_.names.size() && is_at(matrix_.names[row + 1]))) {
        throw InputError{import_.at(line), fmt::format("the row of {} has {} of its {} cells; is it cut short?", name,
                                                       column, matrix_.size())};
      }
      if ((column == row) != is_at("X")) {
        throw InputError{import_.at(line),
                         fmt::format("the row of {} needs an X in its own column, and only there", name)};
      }
      cells.push_back(column == row ? Cell{} : read_cell(words_[next_]));
      if (column < row) reconcile(row, column);
    }
    const bool has_cores = has_affinity_ && next_ < words_.size() && words_[next_].line == words_[next_ - 1].line;
    matrix_.affinities.push_back(has_cores ? words_[next_].text : "");
  }

  /// Lines such as `NIC0: mlx5_0`. It counts only if it is whole, or two NICs could get one name.
  void read_nic_legend() {
    std::vector<std::string_view> names = matrix_.names;
    for (int nic = matrix_.gpus; nic < matrix_.size(); ++nic) {
      const std::string label = fmt::format("{}:", names[nic]);
      while (next_ < words_.size() && !is_at(label)) ++next_;
      if (next_ + 1 >= words_.size()) return;
      names[nic] = words_[next_ + 1].text;
    }
    matrix_.names = std::move(names);
  }

  Import& import_;
  int last_line_;
  std::vector<Word> words_;
  std::size_t next_ = 0;
  bool has_affinity_ = false;
  Matrix matrix_;
};

/// For each device, a number that it shares with those no further than `reach`.
std::vector<int> groups_within(const Matrix& matrix, Distance reach) {
  Components groups(matrix.names.size());
  std::vector<int> leaders(matrix.names.size());
  for (int a = 0; a < matrix.size(); ++a) {
    for (int b = 0; b < a; ++b) {
      if (matrix.cells[a][b].distance.value_or(Distance::cpus) <= reach) groups.join(a, b);
    }
  }
  for (int device = 0; device < matrix.size(); ++device) leaders[device] = groups.leader(device);
  return leaders;
}

/// Where faster links hide the way between two GPUs, their cores show whether they share a CPU.
std::vector<int> cpus_of(const Matrix& matrix) {
  std::vector<int> cpus = groups_within(matrix, Distance::one_cpu);
  const auto are_apart = [&](int one, int other) {
    for (int a = 0; a < matrix.size(); ++a) {
      for (int b = 0; b < matrix.size() && cpus[a] == one; ++b) {
        if (cpus[b] == other && matrix.cells[a][b].distance == Distance::cpus) return true;
      }
    }
    return false;
  };
  for (int gpu = 0; gpu < matrix.gpus; ++gpu) {
    const int own = cpus[gpu];
    const int first = cpus[std::ranges::find(matrix.affinities, matrix.affinities[gpu]) - matrix.affinities.begin()];
    if (own != first && !are_apart(own, first)) std::ranges::replace(cpus, own, first);
  }
  return cpus;
}

/// Builds the smallest PCIe tree that gives the matrix's distances, and returns each device's place in it.
std::vector<Uplink> grow_tree(const Matrix& matrix, NodeSketch& node) {
  std::vector<Uplink> places(matrix.names.size());
  const auto add_level = [&](const std::vector<int>& groups, const auto& needs_bridge) {
    std::map<int, int> bridges;
    for (int device = 0; device < matrix.size(); ++device) {
      if (!needs_bridge(device)) continue;
      if (!bridges.contains(groups[device])) bridges[groups[device]] = node.add_bridge(places[device]);
      places[device].bridge = bridges[groups[device]];
    }
  };
  const std::vector<int> wide = groups_within(matrix, Distance::switches);
  const std::vector<int> narrow = groups_within(matrix, Distance::one_switch);
  add_level(cpus_of(matrix), [](int /*device*/) { return true; });
  add_level(wide, [&](int device) { return std::ranges::count(wide, wide[device]) > 1; });
  add_level(narrow, [&](int device) {
    return std::ranges::count(narrow, narrow[device]) < std::ranges::count(wide, wide[device]);
  });
  return places;
}

void add_bonds(const Matrix& matrix, NodeSketch& node) {
  for (int gpu = 0; gpu < matrix.gpus; ++gpu) {
    if (std::ranges::any_of(matrix.cells[gpu], &Cell::is_switched)) node.to_switches.push_back({gpu, 0, 1});
    for (int peer = gpu + 1; peer < matrix.gpus; ++peer) {
      const Cell& cell = matrix.cells[gpu][peer];
      if (cell.links > 0 && !cell.is_switched) node.to_gpus.push_back({gpu, peer, cell.links});
    }
  }
}

/// The commonest GPU with these links, to stand in until the user names the real one.
std::string_view usual_gpu(const NodeSketch& node) {
  if (node.to_gpus.empty()) return "a100-pcie";
  const int most = std::ranges::max(node.to_gpus, {}, &NodeSketch::Bond::count).count;
  if (most <= 2 || (most == 6 && node.gpus.size() > 4)) return "v100";
  if (most == 8) return "h800";
  return most == 4 || most == 12 ? "a100" : "h100";
}

}  // namespace

bool is_nvidia_smi(std::span<const Line> lines) { return find_header(lines, "GPU").has_value(); }

bool is_npu_smi(std::span<const Line> lines) { return find_header(lines, npu_prefix(lines)).has_value(); }

NodeSketch read_smi_matrix(std::span<const Line> lines, Import& import) {
  const bool is_nvidia = is_nvidia_smi(lines);
  const Matrix matrix = MatrixReader{lines, is_nvidia ? "GPU" : npu_prefix(lines), import}.matrix();
  NodeSketch node;
  const std::vector<Uplink> places = grow_tree(matrix, node);
  NameBook names;
  for (int gpu = 0; gpu < matrix.gpus; ++gpu)
    node.gpus.push_back({names.enter(fmt::format("gpu{}", gpu)), places[gpu]});
  for (int nic = matrix.gpus; nic < matrix.size(); ++nic)
    node.nics.push_back({names.enter(nic_name(matrix.names[nic])), places[nic]});
  add_bonds(matrix, node);

  if (is_nvidia) {
    node.bonds = NodeSketch::Bonds::per_pair;
    node.model = &gpu_model_named(usual_gpu(node));
    return node;
  }
  node.bond_kind = LinkKind::hccs;
  node.has_ports_on_gpus = node.nics.empty();
  node.model = &gpu_model_named("910b");
  node.model_certainty = NodeSketch::Certainty::likely;
  if (!node.to_switches.empty()) import.require("hccs_speed", "196GB/s", "the speed from an NPU to the HCCS switches");
  return node;
}

}  // namespace collsim::importing
