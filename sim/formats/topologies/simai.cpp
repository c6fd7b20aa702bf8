#include "sim/formats/topologies/simai.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/formats/topologies/node/gpu_models.h"
#include "sim/topology/blueprint.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

/// `nodes gpus_per_server nvswitches switches links gpu_type`, below at most a few comments or prompts.
std::span<const Line> from_header(std::span<const Line> lines) {
  constexpr std::size_t most_lines_above = 8;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines_above); ++i) {
    const std::vector<std::string_view> words = words_of(lines[i].text);
    const auto is_number = [](std::string_view word) { return number_in(word).has_value(); };
    if (words.size() == 6 && std::ranges::all_of(std::span{words}.first(5), is_number) &&
        std::isalpha(static_cast<unsigned char>(words[5][0])) != 0) {
      return lines.subspan(i);
    }
  }
  return {};
}

class SimAiReader {
 public:
  SimAiReader(std::span<const Line> lines, Import& import)
      : lines_{from_header(lines)}, import_{import}, topology_{import.blank()} {}

  Topology read() && {
    const std::vector<std::string_view> header = next_line("its header");
    const int nodes = number(header[0], 1, most_devices, "the number of nodes");
    const int per_server = number(header[1], 1, most_ranks, "the number of GPUs in a server");
    const int nvswitches = number(header[2], 0, nodes - 1, "the number of NVSwitches");
    const int switches = number(header[3], 0, nodes - nvswitches - 1, "the number of switches");
    const int links = number(header[4], 0, most_links, "the number of links");
    topology_.rank_count = number(std::to_string(nodes - nvswitches - switches), 1, most_ranks, "the number of GPUs");
    const bool reduces = adopt_gpu(header[5]);

    topology_.devices.resize(nodes);
    for (Rank rank = 0; rank < topology_.rank_count; ++rank)
      topology_.devices[rank] = {std::to_string(rank), DeviceKind::rank, rank / per_server};
    read_switches(nvswitches, reduces);
    for (int link = 0; link < links; ++link) read_link(next_line(fmt::format("link {} of {}", link + 1, links)));
    for (const Line& line : lines_) {
      if (number_in(first_word(line.text)))
        import_.remark("lines beyond the number of links in the header, left out", std::to_string(line.number));
    }
    stripe_nvswitches();
    return std::move(topology_);
  }

 private:
  std::vector<std::string_view> next_line(std::string_view wanted) {
    if (lines_.empty()) throw InputError{where_, fmt::format("the file ends before {}; is it cut short?", wanted)};
    const Line line = lines_.front();
    lines_ = lines_.subspan(1);
    where_.line = line.number;
    return words_of(line.text);
  }

  int number(std::string_view text, int least, int most, std::string_view what) const {
    return static_cast<int>(parse_integer(text, least, most, what, where_));
  }

  /// The library stays ideal, but `--library nccl` finds the GPU's costs. Returns whether its NVSwitches can sum.
  bool adopt_gpu(std::string_view type) {
    const GpuModel* model = find_gpu_model(type);
    if (model == nullptr) {
      import_.remark("a GPU type that no scenario has", std::string{type});
      return false;
    }
    const Blueprint scenario{{std::string{model->scenario}}};
    import_.findings().machine = model->scenario;
    topology_.constants.insert(scenario.blank().constants.begin(), scenario.blank().constants.end());
    topology_.gpu.insert(scenario.blank().gpu.begin(), scenario.blank().gpu.end());
    Hardware& hardware = topology_.hardware;
    if (!hardware.compute_capability && model->compute_capability > 0)
      hardware.compute_capability = model->compute_capability;
    if (!hardware.cpu_vendor) hardware.cpu_vendor = scenario.blank().hardware.cpu_vendor;
    return std::ranges::any_of(scenario.node().devices, &Device::reduces);
  }

  void read_switches(int nvswitches, bool reduces) {
    const auto nodes = static_cast<int>(topology_.devices.size());
    for (int listed = 0; listed < nodes - topology_.rank_count;) {
      for (const std::string_view word : next_line("the last id of a switch")) {
        const int id = number(word, topology_.rank_count, nodes - 1, "the id of a switch");
        if (!topology_.devices[id].name.empty()) throw InputError{where_, fmt::format("switch {} is listed twice", id)};
        if (listed++ < nvswitches) {
          topology_.devices[id] = {
              .name = fmt::format("nvswitch{}", id), .kind = DeviceKind::nvswitch, .reduces = reduces};
        } else {
          topology_.devices[id] = {fmt::format("switch{}", id), DeviceKind::network_switch};
        }
      }
    }
  }

  void read_link(const std::vector<std::string_view>& words) {
    if (words.size() != 5)
      throw InputError{where_, "a link reads like `0 16 400Gbps 0.0005ms 0`; is the line cut short?"};
    const int last = static_cast<int>(topology_.devices.size()) - 1;
    const DeviceId one = number(words[0], 0, last, "the id of a node");
    const DeviceId other = number(words[1], 0, last, "the id of a node");
    if (one == other) throw InputError{where_, fmt::format("a link can't join node {} to itself", one)};
    Link link{std::min(one, other), std::max(one, other), parse_rate(words[2], where_), parse_time(words[3], where_)};
    const Device& a = topology_.devices[link.a];
    Device& b = topology_.devices[link.b];
    link.kind = a.kind == DeviceKind::network_switch || b.kind == DeviceKind::network_switch ? LinkKind::roce
                                                                                             : LinkKind::nvlink;
    if (b.kind == DeviceKind::nvswitch && !b.node) b.node = a.node;
    if (words[4].find_first_not_of("0.") != std::string_view::npos) {
      import_.remark("links that lose packets, taken as lossless", fmt::format("{}:{}", a.name, b.name));
    }
    topology_.links.push_back(link);
  }

  void stripe_nvswitches() {
    std::map<int, std::vector<DeviceId>> groups;
    for (DeviceId id = topology_.rank_count; id < std::ssize(topology_.devices); ++id) {
      if (const std::optional<int> server = topology_.devices[id].node) groups[*server].push_back(id);
    }
    for (auto& [server, group] : groups) {
      if (group.size() > 1) topology_.striped.push_back(std::move(group));
    }
  }

  std::span<const Line> lines_;  ///< Still to read.
  Import& import_;
  Location where_{import_.source()};
  Topology topology_;
};

}  // namespace

bool is_simai_topology(std::span<const Line> lines) { return !from_header(lines).empty(); }

Topology read_simai_topology(std::span<const Line> lines, Import& import) { return SimAiReader{lines, import}.read(); }

}  // namespace collsim::importing
