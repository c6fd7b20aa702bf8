// A transfer takes one line, which no library's pretty printer gives; so the library only quotes the strings.
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/core/file_version.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/schedule_file.h"
#include "sim/formats/schedules/json_format.h"
#include "sim/formats/schedules/listed_parts.h"

namespace collsim {
namespace {

std::string in_quotes(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string transfer_line(const Listing& listing, std::int32_t index, bool is_awaited) {
  const Transfer& transfer = listing.transfers[index];
  SlotList source{transfer.source};
  SlotList target{transfer.target};
  for (const SlotRun& run : transfer.runs.of(listing.runs)) {
    source.ranges.push_back({run.source, run.source + run.count});
    target.ranges.push_back({run.target, run.target + run.count});
  }
  std::string line = fmt::format(R"({{"step": {}, "from": {}, "to": {}, "slots": "{}")", transfer.step, transfer.from,
                                 transfer.to, slots_text(source));
  if (slots_text(target) != slots_text(source)) line += fmt::format(R"(, "into": "{}")", slots_text(target));
  if (transfer.action != Action::copy)
    line += fmt::format(R"(, "action": "{}")", name_of(action_names, transfer.action));
  if (transfer.in_switches) line += R"(, "in_switches": true)";
  if (transfer.lane != 0) line += fmt::format(R"(, "lane": {})", transfer.lane);
  if (is_awaited) line += fmt::format(R"(, "id": {})", index);
  if (transfer.after.size() > 0)
    line += fmt::format(R"(, "after": [{}])", fmt::join(transfer.after.of(listing.after), ", "));
  return line + "}";
}

std::string channel_line(const ListedPart& part, const Channel& channel, const Topology& topology) {
  std::string line = fmt::format(R"({{"share": {}, "ranks": [{}])", part.share, fmt::join(part.positions, ", "));
  for (const auto& [key, end] : {std::pair{"out_nics", &NicPins::out}, std::pair{"in_nics", &NicPins::in}}) {
    std::vector<std::string> names;
    for (const NicPins& pins : channel.nics)
      names.push_back(pins.*end ? in_quotes(topology.devices[*(pins.*end)].name) : "null");
    if (std::ranges::count(names, "null") < std::ssize(names))
      line += fmt::format(R"(, "{}": [{}])", key, fmt::join(names, ", "));
  }
  return line + "}";
}

std::string part_text(const Listing& listing, const std::vector<std::string>& channels) {
  const std::set<std::int32_t> awaited(listing.after.begin(), listing.after.end());
  std::vector<std::string> transfers;
  for (const std::int32_t index : listing.in_step_order())
    transfers.push_back(transfer_line(listing, index, awaited.contains(index)));
  return fmt::format(
      "{{\n    \"slots\": {},\n    \"channels\": [\n      {}\n    ],\n    \"transfers\": [\n      {}\n    ]\n  }}",
      listing.slots, fmt::join(channels, ",\n      "), fmt::join(transfers, ",\n      "));
}

}  // namespace

std::string schedule_as_json(const StoredSchedule& stored, const Topology& topology) try {
  const std::vector<ListedPart> parts = listed_parts(stored.schedule);
  std::string text = "{\n";
  const auto add = [&](std::string_view key, const auto& value) { text += fmt::format("  \"{}\": {},\n", key, value); };
  add("format", in_quotes(std::string{json_format_name}));
  add("version", file_version);
  add("name", in_quotes(stored.name));
  add("collective", in_quotes(std::string{name_of(collective_names, stored.collective)}));
  add("ranks", parts.front().positions.size());
  if (stored.least_size > Bytes{}) add("min_size", in_quotes(exact_text(*stored.least_size)));
  if (stored.most_size > Bytes{}) add("max_size", in_quotes(exact_text(*stored.most_size)));
  if (stored.stages > 1) {
    add("stages", stored.stages);
  } else if (const int chunks = stored.schedule.parts.front().chunks; chunks > 1) {
    add("chunks", chunks);
  }

  std::vector<std::string> texts;
  std::vector<std::string> channels;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    channels.push_back(channel_line(parts[index], stored.schedule.parts[index].channel, topology));
    if (index + 1 == parts.size() || parts[index + 1].listing != parts[index].listing)
      texts.push_back(part_text(*parts[index].listing, std::exchange(channels, {})));
  }
  return text + fmt::format("  \"parts\": [{}]\n}}\n", fmt::join(texts, ", "));
} catch (const InputError& refusal) {
  throw InputError{fmt::format("{} can't be written: {}", stored.name, refusal.what())};
}

}  // namespace collsim
