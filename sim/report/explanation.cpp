#include "sim/report/explanation.h"

#include <algorithm>
#include <array>
#include <vector>

#include "sim/core/names.h"
#include "sim/report/explanation_text.h"
#include "sim/report/result_parts.h"

namespace collsim {
namespace {

constexpr std::size_t most_links_listed = 64;

using enum Change::Kind;

constexpr auto change_names = std::to_array<Named<Change::Kind>>({
    {"algorithm", algorithm},
    {"channels", channels},
    {"repair-degraded", repair_degraded},
    {"repair-cut", repair_cut},
    {"repair-all", repair_all},
    {"avoid-timed-faults", avoid_timed_faults},
    {"replace-stragglers", replace_stragglers},
    {"stop-background", stop_background},
    {"double-tier", double_tier},
    {"double-all-links", double_all_links},
    {"halve-latencies", halve_latencies},
    {"halve-alpha", halve_alpha},
    {"double-reduce-rate", double_reduce_rate},
});

Json common_record(const Explanation& explanation) {
  Json record = record_of(explanation.result);
  record.update({{"bound_reason", explanation.result.bound_reason},
                 {"alpha_us", json_of(explanation.split.alpha)},
                 {"beta_us", json_of(explanation.split.beta)},
                 {"gamma_us", json_of(explanation.split.gamma)},
                 {"waiting_us", json_of(explanation.split.waiting)}});
  return record;
}

Json formula_record(const Formula& formula) {
  return {{"s", formula.steps},         {"alpha_us", json_of(formula.alpha)},
          {"N", json_of(formula.size)}, {"beta_us_per_byte", json_of(formula.beta)},
          {"P", formula.parallelism},   {"gamma_us_per_byte", json_of(formula.gamma)}};
}

Json link_records(const Topology& topology, const Explanation& explanation) {
  const std::vector<BusyLink>& links = explanation.bottleneck.links;
  Json records = Json::array();
  for (const BusyLink& link : std::span{links}.first(std::min(links.size(), most_links_listed))) {
    records.push_back({{"from", topology.devices[link.from].name},
                       {"to", topology.devices[link.to].name},
                       {"tier", tier_name(explanation, link.tier)},
                       {"bytes", json_of(link.bytes)},
                       {"capacity_GBps", json_of(link.capacity)},
                       {"use", link.use}});
  }
  return records;
}

Json tier_records(const std::vector<TierUse>& tiers) {
  Json records = Json::array();
  for (const TierUse& tier : tiers) {
    records.push_back({{"tier", tier.name},
                       {"links", tier.links},
                       {"links_used", tier.links_used},
                       {"mean_use", tier.mean_use},
                       {"busiest_use", tier.busiest_use}});
  }
  return records;
}

Json upgrade_records(const Explanation& explanation) {
  Json records = Json::array();
  for (const Upgrade& upgrade : explanation.upgrades) {
    Json& record = records.emplace_back(Json{{"change", name_of(change_names, upgrade.change.kind)},
                                             {"text", describe_upgrade(explanation, upgrade)},
                                             {"free", upgrade.change.is_free()},
                                             {"algorithm", upgrade.algorithm},
                                             {"time_us", json_of(upgrade.time)},
                                             {"saving", upgrade.saving}});
    if (upgrade.change.kind == double_tier) record["tier"] = tier_name(explanation, upgrade.change.tier);
    if (upgrade.change.kind == channels) record["channels"] = upgrade.change.channels;
  }
  return records;
}

Json full_record(const Topology& topology, const Explanation& explanation) {
  Json record = common_record(explanation);
  record["formula"] = formula_record(explanation.formula);
  record["bottleneck"] = link_records(topology, explanation);
  record["bottleneck_links"] = explanation.bottleneck.links.size();
  record["tiers"] = tier_records(explanation.tiers);
  if (const auto& past = explanation.past_wire) {
    record["past_wire_rate"] = {{"wire_GBps", json_of(past->wire)},
                                {"links", past->links},
                                {"crossing_bytes", json_of(past->crossing)},
                                {"assumed_bytes", json_of(past->assumed)},
                                {"text", describe_past_wire(explanation.result, *past)}};
  }
  record["upgrades"] = upgrade_records(explanation);
  if (!explanation.library_log.empty()) record["library_log"] = explanation.library_log;
  return record;
}

/// Of each list, only its first.
Json flat_record(const Topology& topology, const Explanation& explanation) {
  const std::vector<BusyLink>& links = explanation.bottleneck.links;
  const bool can_improve = !explanation.upgrades.empty() && explanation.upgrades.front().helps();
  Json record = common_record(explanation);
  record["bottleneck_from"] = links.empty() ? "" : topology.devices[links.front().from].name;
  record["bottleneck_to"] = links.empty() ? "" : topology.devices[links.front().to].name;
  record["best_upgrade"] = can_improve ? describe_upgrade(explanation, explanation.upgrades.front()) : "";
  record["upgraded_us"] = json_of(can_improve ? explanation.upgrades.front().time : explanation.result.time);
  return record;
}

}  // namespace

std::string report_explanations(const Topology& topology, std::span<const Explanation> explanations, Format format) {
  if (format == Format::table) {
    std::string text = preamble(topology, {&explanations.front().result, 1});
    for (const Explanation& explanation : explanations) text += '\n' + explanation_text(topology, explanation);
    return text;
  }
  Json records = Json::array();
  for (const Explanation& explanation : explanations) {
    records.push_back(format == Format::csv ? flat_record(topology, explanation) : full_record(topology, explanation));
  }
  return format == Format::csv ? csv_document(records) : results_document(topology, records);
}

}  // namespace collsim
