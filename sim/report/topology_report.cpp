#include "sim/report/topology_report.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "sim/core/escaping.h"
#include "sim/core/quantity_text.h"
#include "sim/report/records.h"
#include "sim/report/text_table.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

struct Count {
  std::string_view key;
  std::string_view label;
  std::int64_t value = 0;
};

std::array<Count, 8> counts_of(const TopologySummary& summary) {
  return {{{"ranks", "ranks", summary.ranks},
           {"nodes", "nodes", summary.nodes},
           {"nics", "NICs", summary.nics},
           {"switches", "switches", summary.switches},
           {"nvswitches", "NVSwitches", summary.nvswitches},
           {"pcie_switches", "PCIe switches", summary.pcie_switches},
           {"cpus", "CPUs", summary.cpus},
           {"links", "links", summary.links}}};
}

Json flat_record(const Topology& topology, const TopologySummary& summary) {
  Json record{{"name", summary.name}};
  for (const Count& count : counts_of(summary)) record[std::string{count.key}] = count.value;
  record["routing"] = name_of(routings, topology.routing);
  return record;
}

Json records_of(const std::vector<Gap>& gaps) {
  Json records = Json::array();
  for (const Gap& gap : gaps)
    records.push_back({{"what", gap.what}, {"set", gap.setting.empty() ? Json{} : Json(gap.setting)}});
  return records;
}

void add_findings(const Findings& findings, Json& record) {
  if (!findings.format.empty()) record["read_as"] = findings.format;
  if (!findings.machine.empty()) record["based_on"] = findings.machine;
  record["missing"] = records_of(findings.missing);
  record["assumed"] = records_of(findings.assumed);
  record["odd"] = Json::array();
  for (const Oddity& oddity : findings.odd) record["odd"].push_back({{"what", oddity.what}, {"parts", oddity.parts}});
}

Json full_record(const Topology& topology, const TopologySummary& summary, const Findings& findings) {
  Json record = flat_record(topology, summary);
  record["tiers"] = Json::array();
  for (const LinkGroup& group : summary.link_groups) {
    record["tiers"].push_back({{"tier", group.tier},
                               {"kind", name_of(link_kinds, group.kind)},
                               {"links", group.count},
                               {"bandwidth_GBps", json_of(group.bandwidth)},
                               {"latency_us", json_of(group.latency)}});
  }
  record["cut"] = summary.cut;
  record["degraded"] = Json::array();
  for (const DegradedLink& link : summary.degraded) {
    record["degraded"].push_back({{"link", link.name}, {"factor", link.health}});
  }
  add_findings(findings, record);
  return record;
}

std::string overview(const Topology& topology, const TopologySummary& summary, const Findings& findings) {
  TextTable table{{Align::left, Align::left}};
  table.add_row({"name", summary.name});
  if (!findings.format.empty()) table.add_row({"read as", findings.format});
  if (!findings.machine.empty()) table.add_row({"based on", findings.machine});
  for (const Count& count : counts_of(summary)) {
    if (count.value > 0) table.add_row({std::string{count.label}, std::to_string(count.value)});
  }
  const MachineCost& cost = topology.cost;
  table.add_row({"routing", std::string{name_of(routings, topology.routing)}});
  table.add_row({"alpha", readable(cost.alpha)});
  table.add_row({"reduce rate", cost.reduce_rate == Bandwidth::infinite() ? "unlimited" : readable(cost.reduce_rate)});
  return table.text();
}

std::string tiers(const TopologySummary& summary) {
  TextTable table{{Align::left, Align::left, Align::right, Align::right, Align::right}};
  table.add_row({"tier", "kind", "links", "bandwidth", "latency"});
  for (const LinkGroup& group : summary.link_groups) {
    table.add_row({group.tier, std::string{name_of(link_kinds, group.kind)}, std::to_string(group.count),
                   readable(group.bandwidth), readable(group.latency)});
  }
  return table.text();
}

std::string section(std::string_view title, const std::vector<Gap>& gaps) {
  std::string text = gaps.empty() ? "" : fmt::format("\n{}\n", title);
  for (const Gap& gap : gaps) text += fmt::format("  {}\n", describe(gap));
  return text;
}

std::string sections(const Findings& findings) {
  std::string text = section("Missing; the values here only stand in, so set your own:", findings.missing) +
                     section("Assumed:", findings.assumed);
  if (!findings.odd.empty()) text += "\nOdd:\n";
  for (const Oddity& oddity : findings.odd)
    text += fmt::format("  {}:\n{}", oddity.what, wrapped(brief_list(oddity.parts), "    "));
  return text;
}

std::vector<std::string> describe_faults(const TopologySummary& summary) {
  std::vector<std::string> degraded;
  degraded.reserve(summary.degraded.size());
  for (const DegradedLink& link : summary.degraded) degraded.push_back(fmt::format("{}={:g}", link.name, link.health));

  std::vector<std::string> lines;
  const auto add = [&](std::string_view label, const std::vector<std::string>& items) {
    if (!items.empty()) lines.push_back(fmt::format("{}: {}", label, brief_list(items)));
  };
  add("cut", summary.cut);
  add("degraded", degraded);
  add("cut during the run", summary.other_faults.cut);
  add("degraded during the run", summary.other_faults.degrade);
  add("late", summary.other_faults.late);
  add("slow", summary.other_faults.slow);
  return lines;
}

}  // namespace

std::string report_topology(const Topology& topology, const Findings& findings, Format format) {
  const TopologySummary summary = summarise(topology);
  if (format == Format::json) return json_document({{"topology", full_record(topology, summary, findings)}});
  if (format == Format::csv) return csv_document(Json::array({flat_record(topology, summary)}));

  std::string text = overview(topology, summary, findings);
  if (!summary.link_groups.empty()) text += '\n' + tiers(summary);
  const std::vector<std::string> faults = describe_faults(summary);
  if (!faults.empty()) text += '\n';
  for (const std::string& line : faults) text += line + '\n';
  return text + sections(findings);
}

std::string fault_comments(const Topology& topology) {
  std::string text;
  for (const std::string& line : describe_faults(summarise(topology))) text += comment_line(line);
  return text;
}

}  // namespace collsim
