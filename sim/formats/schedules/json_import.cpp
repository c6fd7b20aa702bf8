#include <algorithm>
#include <exception>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "sim/core/file_version.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/schedules/file_limits.h"
#include "sim/formats/schedules/json_format.h"
#include "sim/formats/schedules/json_object.h"
#include "sim/formats/schedules/listing_draft.h"
#include "sim/schedule/collective_spelling.h"

namespace collsim {
namespace {

using Json = nlohmann::json;

constexpr int most_number = 1 << 30;
constexpr int most_chunks = 1 << 20;

/// A transfer as it was read, before its part is known.
struct Entry {
  Transfer transfer;
  std::vector<SlotRun> runs;
  std::string id;
  std::vector<std::string> after;
  int line = 0;
};

SlotList slots_at(const JsonObject& object, const Json& value, std::string_view key) {
  if (!value.contains(key) || !value.at(key).is_array()) return parse_slots(object.text(key), object.where(key));
  std::vector<std::string> items;
  for (const Json& item : object.list(key)) items.push_back(object.text_of(item, key));
  return parse_slots(fmt::to_string(fmt::join(items, ",")), object.where());
}

Entry entry_of(const Json& value, const std::string& path) {
  const JsonObject object{
      value, path, "transfer", {"step", "from", "to", "slots", "into", "action", "in_switches", "lane", "id", "after"}};
  SlotMove move{slots_at(object, value, "slots"),
                object.has("into") ? std::optional{slots_at(object, value, "into")} : std::nullopt, object.where()};
  Entry entry{.transfer = {.from = object.integer("from", 0, most_number),
                           .to = object.integer("to", 0, most_number),
                           .step = object.integer("step", 0, most_number),
                           .lane = object.integer("lane", 0, most_number, 0),
                           .source = move.from,
                           .target = move.to,
                           .in_switches = object.flag("in_switches")},
              .runs = std::move(move.runs),
              .id = object.has("id") ? object.text("id") : "",
              .line = object.where().line};
  if (object.has("action"))
    entry.transfer.action = row_named(action_names, object.text("action"), "action", object.where("action")).value;
  for (const Json& id : object.list("after")) entry.after.push_back(object.text_of(id, "after"));
  return entry;
}

void require_few_transfers(std::size_t count, const std::string& path) {
  if (count > most_transfers_in_a_file)
    throw InputError{{path}, fmt::format("there are more transfers than the limit of {}", most_transfers_in_a_file)};
}

/// Found in a small part of the time that parsing takes.
std::size_t least_transfers_in(std::string_view text) {
  constexpr std::string_view key = R"("from":)";
  std::size_t count = 0;
  for (std::size_t place = text.find(key); place != std::string_view::npos; place = text.find(key, place + 1)) ++count;
  return count;
}

class Reader {
 public:
  Reader(const std::string& path, const Topology& topology) : path_{path}, topology_{topology} {}

  StoredSchedule read(const std::string& text) {
    require_few_transfers(least_transfers_in(text), path_);
    const Json document =
        parse_with_lines(text, path_, "transfers", [this](const Json& value) { return take_transfer(value); });
    require_our_format(document);
    if (bad_transfer_) std::rethrow_exception(bad_transfer_);
    const JsonObject root{
        document,
        path_,
        "schedule",
        {"format", "version", "name", "collective", "ranks", "min_size", "max_size", "stages", "chunks", "parts"}};
    read_header(root);
    const std::vector<JsonObject> parts = root.objects("parts", "part", {"slots", "channels", "transfers"});
    if (parts.empty()) throw InputError{root.where(), "'parts' must list at least one part"};
    for (const JsonObject& part : parts) read_part(part);

    Bytes whole;
    for (const Part& part : stored_.schedule.parts) whole += part.size;
    stored_.schedule =
        stored_.flaw ? Schedule{} : stored_.schedule.scaled(1_B / whole, root.integer("chunks", 1, most_chunks, 1));
    return std::move(stored_);
  }

 private:
  /// A bad one waits until the version is known, as a later version may have transfers of other kinds.
  std::size_t take_transfer(const Json& value) {
    const std::size_t index = entries_.size();
    require_few_transfers(index + 1, path_);
    try {
      if (!bad_transfer_) entries_.push_back(entry_of(value, path_));
    } catch (const InputError&) {
      bad_transfer_ = std::current_exception();
    }
    return index;
  }

  void require_our_format(const Json& document) const {
    if (!document.is_object() || document.value("format", Json{}) != std::string{json_format_name})
      throw InputError{{path_, 1}, fmt::format(R"(a schedule in JSON starts with "format": "{}")", json_format_name)};
    if (const auto version = document.find("version"); version != document.end())
      check_file_version(version->is_string() ? version->get<std::string>() : version->dump(), {path_, 1});
  }

  void read_header(const JsonObject& root) {
    if (root.has("name")) stored_.name = root.text("name");
    stored_.collective = collective_named(root.text("collective"), root.where("collective"));
    stored_.ranks = root.integer("ranks", 1, most_slots_verified);
    stored_.stages = root.integer("stages", 1, most_chunks, 1);
    if (root.has("stages") && root.has("chunks")) throw InputError{root.where(), "give 'stages' or 'chunks', not both"};
    if (root.has("min_size")) stored_.least_size = parse_size(root.text("min_size"), root.where("min_size"));
    if (root.has("max_size")) stored_.most_size = parse_size(root.text("max_size"), root.where("max_size"));
    if (stored_.most_size && stored_.least_size > stored_.most_size)
      throw InputError{root.where("max_size"), "min_size is above max_size"};
  }

  void read_part(const JsonObject& object) {
    ListingDraft draft{stored_.collective, stored_.ranks, object.integer("slots", 1, most_number), object.where(),
                       slots_moved_};

    std::vector<Part>& parts = stored_.schedule.parts;
    const std::size_t first = parts.size();
    for (const JsonObject& channel : object.objects("channels", "channel", {"share", "ranks", "out_nics", "in_nics"}))
      add_channel(channel);
    if (parts.size() == first) parts.push_back({.channel = {in_order()}, .size = 1_B});
    for (const Part& part : std::span{parts}.subspan(first)) require_same_roles(part.channel.ranks, object.where());

    add_transfers(object.list("transfers"), draft);
    slots_moved_ = draft.slots_moved();
    if (!stored_.flaw) stored_.flaw = draft.flaw(parts[first].channel.ranks);
    if (stored_.flaw) return;
    const std::shared_ptr<const Program> program = std::move(draft).build_for(stored_);
    for (Part& part : std::span{parts}.subspan(first)) part.program = program;
  }

  std::vector<Rank> in_order() const {
    std::vector<Rank> ranks(stored_.ranks);
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
  }

  /// The verifier sees members, so it can't see channels that disagree on the root, or on who is next.
  void require_same_roles(const std::vector<Rank>& ranks, const Location& where) const {
    if (has_root(stored_.collective) && ranks.front() != stored_.root())
      throw InputError{where, fmt::format("every channel must list the root, rank {}, first", stored_.root())};
    for (int member = 0; stored_.collective == Collective::send_recv && member < stored_.ranks; ++member) {
      if (ranks[member] != (ranks.front() + member) % stored_.ranks)
        throw InputError{where, "a channel of send-recv must list the ranks in order"};
    }
  }

  void add_channel(const JsonObject& object) {
    Channel channel;
    for (const Json& rank : object.list("ranks")) {
      channel.ranks.push_back(static_cast<Rank>(
          parse_integer(object.text_of(rank, "ranks"), 0, stored_.ranks - 1, "a rank", object.where())));
    }
    std::vector<Rank> sorted = channel.ranks;
    std::ranges::sort(sorted);
    if (!object.has("ranks")) {
      channel.ranks = in_order();
    } else if (sorted != in_order()) {
      throw InputError{object.where(), fmt::format("'ranks' must list each of the {} ranks once", stored_.ranks)};
    }
    read_nics(object, "out_nics", &NicPins::out, channel);
    read_nics(object, "in_nics", &NicPins::in, channel);
    const double share = object.has("share") ? parse_positive(object.text("share"), "share", object.where("share")) : 1;
    stored_.schedule.parts.push_back({.channel = std::move(channel), .size = 1_B * share});
  }

  void read_nics(const JsonObject& object, std::string_view key, std::optional<DeviceId> NicPins::*end,
                 Channel& channel) {
    const Json& names = object.list(key);
    if (names.empty()) return;
    if (names.size() != channel.ranks.size())
      throw InputError{object.where(), fmt::format("'{}' must have a name, or null, for each rank", key)};
    channel.nics.resize(names.size());
    for (std::size_t member = 0; member < names.size(); ++member) {
      if (!names[member].is_null()) channel.nics[member].*end = nic_named(object.text_of(names[member], key));
    }
  }

  /// A schedule is right on any machine, so a NIC that this one lacks is no error.
  std::optional<DeviceId> nic_named(const std::string& name) {
    if (devices_.empty()) {
      for (DeviceId id = 0; id < std::ssize(topology_.devices); ++id) devices_[topology_.devices[id].name] = id;
    }
    if (const auto found = devices_.find(name); found != devices_.end()) return found->second;
    if (stored_.warnings.empty())
      stored_.warnings.push_back(
          fmt::format("{} has no {}; routing picks the NICs that it lacks", topology_.name, name));
    return std::nullopt;
  }

  void add_transfers(const Json& indexes, ListingDraft& draft) const {
    std::map<std::string_view, std::int32_t> ids;
    for (std::int32_t place = 0; place < std::ssize(indexes); ++place) {
      const Entry& entry = entries_[indexes[place].get<std::size_t>()];
      if (!entry.id.empty() && !ids.emplace(entry.id, place).second)
        throw InputError{{path_, entry.line}, fmt::format("another transfer has the id '{}'", entry.id)};
    }
    for (const Json& index : indexes) {
      const Entry& entry = entries_[index.get<std::size_t>()];
      std::vector<std::int32_t> after;
      for (const std::string& id : entry.after) {
        if (!ids.contains(id))
          throw InputError{{path_, entry.line}, fmt::format("no transfer of this part has the id '{}'", id)};
        after.push_back(ids[id]);
      }
      draft.add(entry.transfer, entry.runs, after, entry.line);
    }
  }

  const std::string& path_;
  const Topology& topology_;
  std::map<std::string_view, DeviceId> devices_;
  std::vector<Entry> entries_;
  std::exception_ptr bad_transfer_;
  std::int64_t slots_moved_ = 0;
  StoredSchedule stored_;
};

}  // namespace

StoredSchedule import_json(const std::string& text, const std::string& path, const Topology& topology) {
  return Reader{path, topology}.read(text);
}

}  // namespace collsim
