#include "sim/formats/topologies/open.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <variant>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/core/names.h"
#include "sim/core/text_file.h"
#include "sim/formats/topologies/astra.h"
#include "sim/formats/topologies/fabric/cluster.h"
#include "sim/formats/topologies/fabric/ibnetdiscover.h"
#include "sim/formats/topologies/fabric/slurm.h"
#include "sim/formats/topologies/node/nccl_xml.h"
#include "sim/formats/topologies/node/smi_matrix.h"
#include "sim/formats/topologies/simai.h"
#include "sim/routing/components.h"
#include "sim/topology/node.h"
#include "sim/topology/scenario_files.h"

namespace collsim {
namespace importing {
namespace {

using Lines = std::span<const Line>;
using Content = std::variant<NodeSketch, FabricSketch, Topology>;

struct ForeignFormat {
  std::string_view name;
  bool (*recognises)(Lines);
  Content (*read)(std::string_view text, Lines, Import&);
};

bool is_xml(Lines lines) {
  return lines.front().text.starts_with('<') ||
         std::ranges::any_of(lines, [](const Line& line) { return line.text.starts_with("<system"); });
}

template <auto read>
Content from_text(std::string_view text, Lines /*lines*/, Import& import) {
  return read(text, import);
}

template <auto read>
Content from_lines(std::string_view /*text*/, Lines lines, Import& import) {
  return read(lines, import);
}

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"NCCL topology XML", is_xml, from_text<read_nccl_xml>},
    {"SimAI topology", is_simai_topology, from_lines<read_simai_topology>},
    {"ibnetdiscover", is_ibnetdiscover, from_lines<read_ibnetdiscover>},
    {"Slurm topology.conf", is_slurm_topology, from_text<read_slurm_topology>},
    {"nvidia-smi topo -m", is_nvidia_smi, from_lines<read_smi_matrix>},
    {"npu-smi info -t topo", is_npu_smi, from_lines<read_smi_matrix>},
    {"ASTRA-sim network", is_astra_network, from_text<read_astra_network>},
});

/// Whether a line starts with one of the keys that each of our files needs.
bool has_our_key(const Line& line) {
  const std::string_view text = line.text.substr(std::min(line.text.find_first_not_of("{\" "), line.text.size()));
  const std::string_view key = text.substr(0, text.find_first_of(":\" "));
  const auto ours = {"ranks", "node", "fabric", "extends", "version"};
  return text.find(':') <= key.size() + 1 &&
         std::ranges::any_of(ours, [&](std::string_view one) { return same_name(one, key); });
}

/// A scenario or a file, read once, as it may be a pipe.
class Source {
 public:
  explicit Source(const std::string& name, const yaml::Value* tree = nullptr) : name_{name}, tree_{tree} {
    if (tree != nullptr || find_bundled(scenario_files(), name) != nullptr) return;
    if (std::error_code unreadable; std::filesystem::exists(name, unreadable))
      text_ = read_text_file(name, yaml::largest_file);
  }

  const std::string& name() const { return name_; }
  Blueprint::Source as_yaml() const { return {name_, text_, tree_}; }

  /// None if it is in our own format.
  std::optional<Content> read_foreign(Import& import) const {
    const std::string text = cleaned(text_ ? std::string_view{*text_} : "");
    const std::vector<Line> lines = lines_of(text);
    if (lines.empty() || (std::ranges::any_of(lines, has_our_key) && is_named_yaml())) return std::nullopt;
    for (const ForeignFormat& format : foreign_formats) {
      if (!format.recognises(lines)) continue;
      std::string& formats = import.findings().format;
      formats += fmt::format("{}{}", formats.empty() ? "" : ", with a node from ", format.name);
      return format.read(text, lines, import);
    }
    if (is_named_yaml() || lines.front().text.starts_with('{') || std::ranges::any_of(lines, has_our_key))
      return std::nullopt;
    throw InputError{
        import.at(lines.front().number),
        fmt::format("this is no topology that can be read, or too little of one; give one of: collsim's YAML, {}",
                    fmt::join(names_in(foreign_formats), ", "))};
  }

 private:
  bool is_named_yaml() const { return name_.ends_with(".yaml") || name_.ends_with(".yml"); }

  std::string name_;
  const yaml::Value* tree_;
  std::optional<std::string> text_;
};

Machine open_machine(const Given& node, Network network, Import& fabric) {
  const std::vector<Setting> settings = fabric.settings_without({"node", "hosts"});
  Import import{node.text, settings, fabric.findings()};
  const Source source{node.text};
  if (std::optional<Content> content = source.read_foreign(import)) {
    if (auto* sketch = std::get_if<NodeSketch>(&*content))
      return make_machine(std::move(*sketch), network, import, fabric_keys);
    throw InputError{node.where, "this file is a network; give a scenario, or the file of a single machine"};
  }
  Machine machine{Blueprint{source.as_yaml(), settings, fabric_keys}};
  machine.blank = machine.blueprint.blank();
  machine.node = machine.blueprint.node();
  for (const DeviceId port : ports_of(machine.node)) machine.ports.push_back({port});
  import.findings().machine = machine.blank.name;
  return machine;
}

Topology topology_of(Content content, Import& import) {
  if (auto* node = std::get_if<NodeSketch>(&content)) return cluster_of(std::move(*node), import);
  if (auto* whole = std::get_if<Topology>(&content)) return std::move(*whole);
  const FabricSketch& fabric = std::get<FabricSketch>(content);
  const std::optional<Given> node = import.given("node");
  if (!node) return cluster_of(fabric, nullptr, import);
  Machine machine =
      open_machine(*node, fabric.shows_cables ? Network::of_known_speed : Network::as_fast_as_its_nics, import);
  return cluster_of(fabric, &machine, import);
}

void check_joined(const Topology& topology, Findings& findings) {
  Components components(topology.devices.size());
  for (const Link& link : topology.links) {
    if (!link.cut) components.join(link.a, link.b);
  }
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    if (!topology.devices[rank].cut) ranks.push_back(rank);
  }
  const Lists<Rank> parts = components.split(ranks);
  if (parts.size() < 2) return;
  Oddity& oddity = findings.odd.emplace_back(Oddity{"parts that nothing joins"});
  for (int part = 0; part < parts.size(); ++part) {
    const std::string& first = topology.devices[parts[part].front()].name;
    oddity.parts.push_back(
        parts[part].size() == 1 ? first : fmt::format("{} and {} more ranks", first, parts[part].size() - 1));
  }
}

Inspection read_topology(const Source& source, std::span<const Setting> settings) {
  Inspection inspection;
  Import import{source.name(), settings, inspection.findings};
  std::optional<Content> content = source.read_foreign(import);
  inspection.topology =
      content ? topology_of(std::move(*content), import) : Blueprint{source.as_yaml(), settings}.build();
  return inspection;
}

class Opener {
 public:
  explicit Opener(const std::string& name, const yaml::Value* tree) : source_{name, tree} {}

  Topology open(std::span<const Setting> settings) {
    Inspection inspection = read_topology(source_, settings);
    Findings& findings = inspection.findings;
    if (!findings.missing.empty()) {
      throw InputError{{source_.name()},
                       fmt::format("times depend on figures that the file lacks; supply your own, as in: {}",
                                   describe(findings.missing))};
    }
    const std::scoped_lock lock{mutex_};
    std::erase_if(findings.assumed, [&](const auto& figure) { return warned_of_.contains(figure.what); });
    for (const auto& figure : findings.assumed) warned_of_.insert(figure.what);
    if (!findings.assumed.empty())
      spdlog::warn("{} does not say, so these are assumed: {}", source_.name(), describe(findings.assumed));
    return std::move(inspection.topology);
  }

 private:
  Source source_;
  std::mutex mutex_;
  std::set<std::string> warned_of_;
};

}  // namespace
}  // namespace importing

Inspection inspect_topology(const std::string& scenario_or_path, std::span<const Setting> settings,
                            const yaml::Value* tree) {
  Inspection inspection = importing::read_topology(importing::Source{scenario_or_path, tree}, settings);
  importing::check_joined(inspection.topology, inspection.findings);
  return inspection;
}

Topology open_topology(const std::string& scenario_or_path, std::span<const Setting> settings,
                       const yaml::Value* tree) {
  return importing::Opener{scenario_or_path, tree}.open(settings);
}

std::function<Topology(std::span<const Setting>)> topology_opener(const std::string& scenario_or_path,
                                                                  const yaml::Value* tree) {
  return std::bind_front(&importing::Opener::open, std::make_shared<importing::Opener>(scenario_or_path, tree));
}

}  // namespace collsim
