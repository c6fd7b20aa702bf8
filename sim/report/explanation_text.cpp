#include "sim/report/explanation_text.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

constexpr std::string_view margin = "  ";
constexpr std::size_t most_links_named = 4;
constexpr std::size_t most_tiers_shown = 12;
/// Links are not what limits a run that spends less than this share of its time on them.
constexpr double minor_share = 0.25;
/// A link that is busy for this share of the time sets the pace, whichever transfers wait for which.
constexpr double nearly_always = 0.8;

struct Part {
  std::string_view name;
  Duration time;
  std::string meaning;
  std::string_view verdict;  ///< For when it is the largest.
};

std::array<Part, 4> parts_of(const Explanation& explanation) {
  const TimeSplit& split = explanation.split;
  const bool is_ideal = !explanation.result.likely;
  const std::string sends =
      fmt::format("{}{} in a row", is_ideal ? "" : "the launch, and ", counted(split.steps, "send"));
  return {{{"latency (α)", split.alpha, sends, "latency"},
           {"bandwidth (β)", split.beta, "each step, if it had the network to itself", "moving bytes"},
           is_ideal ? Part{"reduction (γ)", split.gamma, "adding what arrives", "reductions"}
                    : Part{"copying (γ)", split.gamma, "where the library is slower than the links",
                           "the library's own copying"},
           {"waiting", split.waiting, "for links that it shares, or late ranks",
            "waiting for shared links or late ranks"}}};
}

bool links_matter(const Explanation& explanation) {
  const TimeSplit& split = explanation.split;
  return !explanation.bottleneck.links.empty() &&
         (explanation.bottleneck.is_degraded || split.beta + split.waiting >= minor_share * split.total());
}

std::string link_name(const Topology& topology, const BusyLink& link) {
  return fmt::format("{} -> {}", topology.devices[link.from].name, topology.devices[link.to].name);
}

std::string limit_sentence(const Topology& topology, const Explanation& explanation) {
  if (!links_matter(explanation)) return "";
  const std::vector<BusyLink>& links = explanation.bottleneck.links;
  const BusyLink& worst = links.front();
  if (explanation.bottleneck.is_degraded) {
    return fmt::format(" It is held up by {}, which is degraded to {}.", link_name(topology, worst),
                       percent(worst.health));
  }
  if (links.size() == 1) return fmt::format(" The link that limits it is {}.", link_name(topology, worst));
  std::vector<std::string> tiers;
  for (const TierUse& tier : explanation.tiers) {
    if (std::ranges::find(links, tier.tier, &BusyLink::tier) != links.end()) tiers.push_back(tier.name);
  }
  if (tiers.size() > 2) return fmt::format(" The links of {} tiers limit it alike.", tiers.size());
  return fmt::format(" The {} links limit it.", fmt::join(tiers, " and the "));
}

std::string advice_sentences(const Explanation& explanation) {
  const auto best = [&](bool free) {
    return std::ranges::find_if(explanation.upgrades, [&](const Upgrade& upgrade) {
      return upgrade.helps() && upgrade.change.is_free() == free;
    });
  };
  const auto advise = [&](std::string_view opening, auto upgrade) -> std::string {
    if (upgrade == explanation.upgrades.end()) return "";
    return fmt::format(" {} {}: that saves {}.", opening, describe_upgrade(explanation, *upgrade),
                       percent(upgrade->saving));
  };
  const std::string text = advise("For free,", best(true)) + advise("The best upgrade is to", best(false));
  return text.empty() ? " No single change that was tried would help." : text;
}

std::string method_of(const Result& result) {
  if (result.protocol.empty()) return result.algorithm;
  return fmt::format("{} ({}, {})", result.algorithm, result.protocol, counted(result.channels, "channel"));
}

std::string main_reason(const Explanation& explanation) {
  const double busiest = explanation.tiers.front().busiest_use;
  if (busiest >= nearly_always) return fmt::format("its busiest link is full for {} of that", percent(busiest));
  const Part largest = std::ranges::max(parts_of(explanation), {}, &Part::time);
  return fmt::format("{} of that is {}", percent(largest.time / explanation.result.time), largest.verdict);
}

std::string answer(const Topology& topology, const Explanation& explanation) {
  const Result& result = explanation.result;
  const std::string what = result.size == Bytes{}
                               ? fmt::format("The {}", result.collective)
                               : fmt::format("The {} of {}", result.collective, readable(result.size));
  if (result.time == Duration{}) return wrapped(what + " takes no time, as nothing has to travel.");
  return wrapped(fmt::format("{} takes {} with {}, and {}.{}{}", what, readable(result.time), method_of(result),
                             main_reason(explanation), limit_sentence(topology, explanation),
                             advice_sentences(explanation)));
}

std::string time_section(const Explanation& explanation) {
  std::string text = "\nWhere the time goes, along the critical path\n";
  for (const Part& part : parts_of(explanation)) {
    text += fmt::format("{}{:<13} {:>9} {:>6}  {}\n", margin, part.name, readable(part.time),
                        percent(part.time / explanation.result.time), part.meaning);
  }
  return text;
}

std::string formula_section(const Formula& formula) {
  const auto per_byte = [](Duration time) { return fmt::format("{:.4g} ps/B", time.value() * 1e12); };
  const std::string size = readable(formula.size);
  return fmt::format(
      "\nAs a formula\n{0}T = s·α + N·β/P + N·γ\n{0}  = {1} × {2} + {3} × {4} / {5:.4g} + {3} × {6}\n"
      "{0}  = {7} + {8} + {9}\n",
      margin, formula.steps, readable(formula.alpha), size, per_byte(formula.beta), formula.parallelism,
      per_byte(formula.gamma), readable(formula.latency_term()), readable(formula.wire_term()),
      readable(formula.reduction_term()));
}

std::string links_section(const Topology& topology, const Explanation& explanation) {
  const std::vector<BusyLink>& links = explanation.bottleneck.links;
  if (links.empty()) return "";
  if (!links_matter(explanation)) {
    return "\nThe links\n" + wrapped(fmt::format("No link limits it: the busiest, {}, is at {} of its capacity.",
                                                 link_name(topology, links.front()), percent(links.front().use)),
                                     margin);
  }
  const std::size_t named = std::min(links.size(), most_links_named);
  TextTable table{{Align::left, Align::left, Align::right, Align::left, Align::right, Align::left}};
  for (const BusyLink& link : std::span{links}.first(named)) {
    table.add_row({"", link_name(topology, link), readable(link.bytes), "at " + readable(link.capacity),
                   percent(link.use) + " busy", link.health < 1 ? "degraded" : ""});
  }
  const std::string others = fmt::format("{}and {} more, about as busy\n", margin, links.size() - named);
  return "\nThe links that limit it\n" + table.text() + (links.size() > named ? others : "");
}

std::string tiers_section(std::span<const TierUse> tiers) {
  if (tiers.front().links_used == 0) return "";
  TextTable table{{Align::left, Align::left, Align::right, Align::right, Align::right}};
  table.add_row({"", "tier", "mean", "busiest", "links in use, each way"});
  for (const TierUse& tier : tiers.first(std::min(tiers.size(), most_tiers_shown))) {
    table.add_row({"", tier.name, percent(tier.mean_use), percent(tier.busiest_use),
                   fmt::format("{} of {}", tier.links_used, tier.links)});
  }
  if (tiers.size() > most_tiers_shown) table.add_row({"", fmt::format("and {} more", tiers.size() - most_tiers_shown)});
  return "\nThe use of each tier\n" + table.text();
}

std::string bound_section(const Result& result) {
  if (result.bound == Duration{}) return "";
  return "\nThe bound\n" +
         wrapped(fmt::format("No algorithm{} can take less than {}: {}. This run reaches {} of that.",
                             result.in_switches ? "" : " that only sends from rank to rank", readable(result.bound),
                             result.bound_reason, percent(share_of_bound(result))),
                 margin);
}

std::string wire_section(const Explanation& explanation) {
  if (!explanation.past_wire) return "";
  return "\nWhy busbw passes the wire rate\n" +
         wrapped(describe_past_wire(explanation.result, *explanation.past_wire), margin);
}

std::string upgrades_section(const Explanation& explanation) {
  if (explanation.upgrades.empty()) return "";
  TextTable table{{Align::left, Align::right, Align::right, Align::left}};
  table.add_row({"", "time", "saves", "change"});
  for (const Upgrade& upgrade : explanation.upgrades) {
    table.add_row({"", readable(upgrade.time), upgrade.helps() ? percent(upgrade.saving) : "-",
                   describe_upgrade(explanation, upgrade) + (upgrade.change.is_free() ? " (free)" : "")});
  }
  return "\nWhat would help, each change simulated\n" + table.text();
}

std::string log_section(const Explanation& explanation) {
  if (explanation.library_log.empty()) return "";
  return fmt::format("\nThe channels, as {} would log them\n{}{}\n", explanation.result.library, margin,
                     fmt::join(explanation.library_log, fmt::format("\n{}", margin)));
}

std::string describe_change(const Explanation& explanation, const Upgrade& upgrade) {
  using enum Change::Kind;
  switch (upgrade.change.kind) {
    case algorithm: return fmt::format("use {}", upgrade.algorithm);
    case channels: return fmt::format("use {} channels", upgrade.change.channels);
    case repair_degraded: return "repair the degraded links";
    case repair_cut: return "repair the cut links";
    case repair_all: return "repair the cut and the degraded links";
    case avoid_timed_faults: return "avoid the faults during the run";
    case replace_stragglers: return "replace the late and slow ranks";
    case stop_background: return "stop the other traffic";
    case double_tier: return fmt::format("double the {} links' speed", tier_name(explanation, upgrade.change.tier));
    case double_all_links: return "double every link's speed";
    case halve_latencies: return "halve the links' latencies";
    case halve_alpha: return "halve α, the fixed cost of a send";
    case double_reduce_rate: return "reduce twice as fast";
  }
  throw std::logic_error{"a change has no description"};
}

std::string why_less_crosses(const Result& result, const PastWireRate& past) {
  if (result.in_switches) return "the switches copy and sum";
  return past.ranks > 1 ? "the rest stays on faster links" : "busbw's factor is for even traffic on one wire";
}

}  // namespace

std::string explanation_text(const Topology& topology, const Explanation& explanation) {
  if (explanation.result.time == Duration{}) return answer(topology, explanation);
  return answer(topology, explanation) + time_section(explanation) + formula_section(explanation.formula) +
         links_section(topology, explanation) + tiers_section(explanation.tiers) + bound_section(explanation.result) +
         wire_section(explanation) + upgrades_section(explanation) + log_section(explanation);
}

const std::string& tier_name(const Explanation& explanation, int tier) {
  return std::ranges::find(explanation.tiers, tier, &TierUse::tier)->name;
}

std::string describe_upgrade(const Explanation& explanation, const Upgrade& upgrade) {
  const bool switches_too =
      upgrade.change.kind != Change::Kind::algorithm && upgrade.algorithm != explanation.result.algorithm;
  return describe_change(explanation, upgrade) + (switches_too ? ", with " + upgrade.algorithm : "");
}

std::string describe_past_wire(const Result& result, const PastWireRate& past) {
  std::string who = "A rank";
  if (past.ranks > 1) who = fmt::format("A {} of {} ranks", past.through_nics ? "node" : "cluster", past.ranks);
  std::string text =
      fmt::format("busbw is {}, though the wire carries {}.", readable(result.bus_bandwidth), readable(past.wire));
  if (past.links > 1) {
    text += fmt::format(" {} uses {} {} at once, which carry {} in all, on average over the run.", who, past.links,
                        past.through_nics ? "NICs" : "links", readable(past.crossing / result.time));
    who = "It";
  }
  if (past.crossing < 0.999 * past.assumed) {
    text += fmt::format(" {} puts only {} on the wire where busbw assumes {}, because {}.", who,
                        readable(past.crossing), readable(past.assumed), why_less_crosses(result, past));
  }
  return text;
}

}  // namespace collsim
