#include "sim/formats/topologies/fabric/subnet.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "sim/formats/text.h"

namespace collsim::importing {
namespace {

using End = FabricSketch::End;
using Sort = FabricSketch::Sort;

/// Whether a description is still what the factory or a fresh system wrote, and so names no host.
bool is_default(std::string_view description) {
  const std::string_view host = first_word(description);
  const auto hosts = {"", "ubuntu", "debian", "(none)", "@", "Mellanox", "NVIDIA", "QLogic", "Intel", "HCA-1"};
  return std::ranges::count(hosts, host) > 0 || host.starts_with("localhost") || host.starts_with("ConnectX") ||
         (host.size() > 5 && number_after("MT", host)) ||
         description.find("Mellanox Technologies") != std::string_view::npos;
}

struct Adapter {
  int chip = 0;
  FabricSketch::Host host;
  std::string name = "nic0";
};

/// By convention a description is "host device". A simulator's file has free text for an id, and no description.
Adapter identify(const Subnet::Chip& chip, int number) {
  if (chip.description.empty() && !chip.id.starts_with("H-") && !chip.id.starts_with("0x"))
    return {number, {std::string{chip.id}}};
  if (is_default(chip.description)) return {number, {std::string{chip.id}, false}};
  const std::vector<std::string_view> words = words_of(chip.description);
  return {number, {std::string{words[0]}}, words.size() > 1 ? nic_name(words[1]) : "nic0"};
}

/// `MF0;name:model/U1` is `name`, and a chip of a director switch, `MF0;name:model/L01/U1`, is `name/L01`.
std::string switch_name(std::string_view description) {
  const std::size_t semicolon = description.find(';');
  const std::size_t colon = description.find(':', semicolon);
  if (colon == std::string_view::npos) return std::string{description};
  std::string_view slot = description.substr(std::min(description.find('/', colon), description.size()));
  if (slot.ends_with("/U1")) slot.remove_suffix(3);
  return fmt::format("{}{}", description.substr(semicolon + 1, colon - semicolon - 1), slot);
}

/// A switch whose name is not its own goes by its id.
void add_switches(const Subnet& subnet, std::vector<std::optional<End>>& ends, FabricSketch& fabric) {
  std::unordered_map<std::string, int> uses;
  for (const Subnet::Chip& chip : subnet.chips)
    uses[switch_name(chip.description)] += chip.type == Subnet::Type::network_switch ? 1 : 0;
  for (std::size_t i = 0; i < subnet.chips.size(); ++i) {
    const Subnet::Chip& chip = subnet.chips[i];
    if (chip.type != Subnet::Type::network_switch) continue;
    ends[i] = {Sort::network_switch, static_cast<int>(fabric.switches.size())};
    const std::string name = switch_name(chip.description);
    fabric.switches.push_back(name.empty() || uses[name] > 1 ? std::string{chip.id} : name);
  }
}

void add_hosts(const Subnet& subnet, std::vector<std::optional<End>>& ends, FabricSketch& fabric) {
  std::vector<Adapter> adapters;
  for (int i = 0; i < std::ssize(subnet.chips); ++i) {
    const Subnet::Chip& chip = subnet.chips[i];
    if (chip.type == Subnet::Type::adapter && !chip.is_aggregation_node()) adapters.push_back(identify(chip, i));
  }
  std::ranges::stable_sort(adapters, [](const Adapter& a, const Adapter& b) {
    if (a.host.is_named != b.host.is_named) return a.host.is_named;
    return a.host.name == b.host.name ? comes_before(a.name, b.name) : comes_before(a.host.name, b.host.name);
  });
  for (Adapter& adapter : adapters) {
    if (fabric.hosts.empty() || fabric.hosts.back().name != adapter.host.name) fabric.hosts.push_back(adapter.host);
    ends[adapter.chip] = {Sort::adapter, static_cast<int>(fabric.adapters.size())};
    fabric.adapters.push_back({std::move(adapter.name), static_cast<int>(fabric.hosts.size()) - 1});
  }
}

}  // namespace

FabricSketch fabric_of(const Subnet& subnet, Import& import) {
  FabricSketch fabric{.shows_cables = true};
  std::vector<std::optional<End>> ends(subnet.chips.size());
  add_switches(subnet, ends, fabric);
  add_hosts(subnet, ends, fabric);
  for (const Subnet::Chip& chip : subnet.chips) {
    if (chip.type == Subnet::Type::router) import.remark("routers, left out", std::string{chip.id});
  }
  for (const Subnet::Wire& wire : subnet.wires) {
    const std::optional<End> a = ends[wire.a];
    const std::optional<End> b = ends[wire.b];
    if (!a || !b || wire.a == wire.b) continue;
    fabric.wires.push_back(b->sort == Sort::adapter ? FabricSketch::Wire{*b, *a, wire.rate}
                                                    : FabricSketch::Wire{*a, *b, wire.rate});
  }
  // The file has the order of discovery. Destination routing is even only if all leaves list their spines alike.
  std::ranges::stable_sort(fabric.wires, {}, [](const FabricSketch::Wire& wire) {
    const auto [low, high] = std::minmax(wire.a.index, wire.b.index);
    return wire.is_trunk() ? std::tuple{true, low, high} : std::tuple{false, wire.a.index, wire.b.index};
  });
  return fabric;
}

}  // namespace collsim::importing
