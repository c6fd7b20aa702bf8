// NCCL_GRAPH_FILE, as src/graph/search.cc reads and writes it.
#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/nccl/files.h"
#include "sim/formats/xml.h"

namespace collsim {
namespace {

using nccl::Algorithm;
using nccl::GraphFile;

struct GraphKind {
  Algorithm algorithm;
  int pattern;
  bool has_only_heads = false;
};

constexpr int plain_tree_pattern = 3;
constexpr int most_channels = 128;  // RCCL's limit, which is the higher.
constexpr std::size_t most_gpus = 576;

/// By id.
constexpr auto graph_kinds = std::to_array<GraphKind>({{Algorithm::ring, 4},
                                                       {Algorithm::tree, 1},
                                                       {Algorithm::collnet_chain, plain_tree_pattern},
                                                       {Algorithm::nvls, 5, true},
                                                       {Algorithm::collnet_direct, 6, true}});

/// Old releases wrote decimal numbers, which keep their order when they are read as hex.
GraphFile::Device read_device(const XmlFile& xml, pugi::xml_node element) {
  const std::string text{xml.text(element, "dev")};
  char* rest = nullptr;
  const GraphFile::Device device = std::strtoull(text.c_str(), &rest, 16);
  if (!text.empty() && *rest == '\0') return device;
  throw InputError{xml.where(element), fmt::format("'dev' is '{}', and must be a number in hex, such as 0x1", text)};
}

GraphFile::Channel read_channel(const XmlFile& xml, pugi::xml_node element, const GraphKind& kind) {
  GraphFile::Channel channel{.where = xml.where(element)};
  for (const pugi::xml_node child : element.children()) {
    const std::string_view name = child.name();
    if (name == "gpu") {
      channel.gpus.push_back(read_device(xml, child));
    } else if (name != "net") {
      throw InputError{xml.where(child), "a channel holds only <gpu> and <net>"};
    } else if (channel.exit) {
      throw InputError{xml.where(child), "a channel has at most two <net>: where it enters the node, and leaves it"};
    } else if (!kind.has_only_heads) {
      std::optional<GraphFile::Device>& end = channel.entry ? channel.exit : channel.entry;
      end = read_device(xml, child);
    }
  }
  if (channel.gpus.empty() || channel.gpus.size() > most_gpus)
    throw InputError{channel.where, fmt::format("a channel needs from 1 to {} <gpu>", most_gpus)};
  return channel;
}

GraphFile::Graph read_graph(const XmlFile& xml, pugi::xml_node element, const GraphKind& kind, std::int64_t count) {
  const Location where = xml.where(element);
  const auto speed = [&](const char* name) {
    constexpr double fastest = 1e6;
    return 1_GBps * std::min(parse_positive(xml.text(element, name), name, where), fastest);
  };
  const auto type = [&](const char* name) {
    return row_named(nccl::path_type_names, xml.text(element, name), "path type", where).value;
  };
  GraphFile::Graph graph{.is_plain_tree = xml.integer(element, "pattern", 1, 6) == plain_tree_pattern,
                         .cross_nic = static_cast<int>(xml.optional_integer(element, "crossnic", 0, 2).value_or(0)),
                         .speed_inside = speed("speedintra"),
                         .speed_outside = speed("speedinter"),
                         .path_inside = type("typeintra"),
                         .path_outside = type("typeinter")};
  for (const pugi::xml_node channel : element.children("channel")) {
    if (std::ssize(graph.channels) < count) graph.channels.push_back(read_channel(xml, channel, kind));
  }
  if (std::ssize(graph.channels) < count)
    throw InputError{where, fmt::format("nchannels is {}, but {} follow", count, graph.channels.size())};
  return graph;
}

std::string channel_xml(const GraphFile::Channel& channel) {
  const auto element = [](std::string_view name, GraphFile::Device device) {
    return fmt::format("      <{} dev=\"{}\"/>\n", name,
                       device < 10 ? std::to_string(device) : fmt::format("{:#x}", device));
  };
  std::string text = "    <channel>\n";
  if (channel.entry) text += element("net", *channel.entry);
  for (const GraphFile::Device gpu : channel.gpus) text += element("gpu", gpu);
  if (channel.exit) text += element("net", *channel.exit);
  return text + "    </channel>\n";
}

}  // namespace

GraphFile read_graph_xml(std::string_view text, const std::string& source) {
  const XmlFile xml{text, source};
  const pugi::xml_node root = xml.root("graphs", "NCCL's graph file");
  GraphFile file;
  for (const pugi::xml_node element : root.children("graph")) {
    const GraphKind& kind = graph_kinds[xml.integer(element, "id", 0, std::ssize(graph_kinds) - 1)];
    const std::int64_t count = xml.integer(element, "nchannels", 0, most_channels);
    if (count > 0) file.graphs[kind.algorithm] = read_graph(xml, element, kind, count);
  }
  if (file.graphs.empty()) throw InputError{xml.where(root), "no <graph> here has a channel"};
  return file;
}

std::string graph_xml(const GraphFile& file) {
  std::string text = "<graphs version=\"1\">\n";
  for (std::size_t id = 0; id < graph_kinds.size(); ++id) {
    const auto found = file.graphs.find(graph_kinds[id].algorithm);
    if (found == file.graphs.end()) continue;
    const GraphFile::Graph& graph = found->second;
    const auto is_like_first = [&](const GraphFile::Channel& channel) {
      return channel.gpus == graph.channels[0].gpus;
    };
    text += fmt::format(
        "  <graph id=\"{}\" pattern=\"{}\" crossnic=\"{}\" nchannels=\"{}\" speedintra=\"{:g}\" speedinter=\"{:g}\" "
        "latencyinter=\"0\" typeintra=\"{}\" typeinter=\"{}\" samechannels=\"{:d}\">\n",
        id, graph.is_plain_tree ? plain_tree_pattern : graph_kinds[id].pattern, graph.cross_nic, graph.channels.size(),
        in_gigabytes_per_second(graph.speed_inside), in_gigabytes_per_second(graph.speed_outside),
        name_of(nccl::path_type_names, graph.path_inside), name_of(nccl::path_type_names, graph.path_outside),
        std::ranges::all_of(graph.channels, is_like_first));
    for (const GraphFile::Channel& channel : graph.channels) text += channel_xml(channel);
    text += "  </graph>\n";
  }
  return text + "</graphs>\n";
}

}  // namespace collsim
