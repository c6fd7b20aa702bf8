#include "sim/report/page/page.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/report/page/film.h"
#include "sim/report/page/job_timeline.h"
#include "sim/report/page/takes.h"

namespace collsim {
namespace {

constexpr std::size_t room_for_data = 9'500'000;
constexpr std::size_t room_for_results = 1'500'000;
constexpr std::size_t room_for_another_list = 100'000;
constexpr std::size_t most_in_an_inner_list = 64;
constexpr std::size_t longest_text = 2'000;

/// With no `<`, no name in it can end the script element that holds it.
std::string script_text(const Json& value) {
  std::string text;
  for (const char letter : value.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

void shorten(Json& value) {
  if (value.is_string()) value = value.get<std::string>().substr(0, longest_text);
  if (value.is_array() && value.size() > most_in_an_inner_list)
    value.erase(value.begin() + most_in_an_inner_list, value.end());
  if (!value.is_structured()) return;
  for (Json& member : value) shorten(member);
}

/// Keeps as many as fit: first a sweep's best designs, and then the list from its start. Gives how many there were.
std::size_t shorten_list(Json& list, std::size_t room) {
  const std::size_t count = list.size();
  std::vector<bool> is_kept(count);
  std::size_t used = 0;
  for (const bool best : {true, false}) {
    for (std::size_t index = 0; index < count && used < room; ++index) {
      if (best != (list[index].is_object() && list[index].value("pareto", false))) continue;
      shorten(list[index]);
      used += script_text(list[index]).size();
      is_kept[index] = true;
    }
  }
  Json kept = Json::array();
  for (std::size_t index = 0; index < count; ++index) {
    if (is_kept[index]) kept.push_back(std::move(list[index]));
  }
  list = std::move(kept);
  return count;
}

void add_answer(Json answer, Json& data) {
  for (const auto& member : answer.items()) {
    if (member.value().is_array()) {
      data["counts"][member.key()] =
          shorten_list(member.value(), member.key() == "results" ? room_for_results : room_for_another_list);
    } else {
      shorten(member.value());
    }
  }
  data["answer"] = std::move(answer);
}

void add_recordings(const PageSource& source, const Atlas& atlas, const std::vector<Take>& largest,
                    const std::vector<Take>& watched, Json& data) {
  const std::optional<Recording> busiest = source.record(largest.front());
  if (busiest) data["load"] = load_record(*busiest, *source.graph, atlas);
  data["too_wide"] = !busiest;
  std::size_t used = script_text(data).size();
  const auto add_film = [&](const std::optional<Recording>& recording) {
    if (!recording) return;
    Json film = film_record(*recording, *source.graph, atlas);
    film["load"] = load_record(*recording, *source.graph, atlas);
    used += script_text(film).size();
    if (used <= room_for_data) data["films"].push_back(std::move(film));
  };
  for (const Take& take : watched) {
    if (take == largest.front()) {
      add_film(busiest);
    } else if (used < room_for_data) {
      add_film(source.record(take));
    }
  }
}

}  // namespace

std::optional<std::size_t> leading_design(std::string_view answer) {
  const Json parsed = Json::parse(answer);
  const std::optional<std::size_t> leader = leading_result(parsed);
  if (!leader) return std::nullopt;
  return parsed["results"][*leader].at("design").get<std::size_t>();
}

std::string report_page(const PageSource& source) {
  Json answer = Json::parse(source.answer);
  const std::vector<Take> largest = source.record ? largest_takes(answer) : std::vector<Take>{};
  const std::vector<Take> watched = source.record ? takes_to_watch(answer) : std::vector<Take>{};
  Json data{{"command", source.command},
            {"command_line", source.command_line.substr(0, longest_text)},
            {"films", Json::array()}};
  if (const std::optional<std::size_t> leader = leading_result(answer)) {
    data["leader"] = answer["results"][*leader];
    shorten(data["leader"]);
  }
  add_answer(std::move(answer), data);
  if (source.graph != nullptr) {
    const Atlas atlas{source.graph->topology()};
    data["atlas"] = atlas_record(atlas);
    if (!largest.empty()) add_recordings(source, atlas, largest, watched, data);
    if (source.job != nullptr) {
      data["job"] = timeline_record(*source.job);
      data["job"]["use"] = use_record(source.job->busy, source.job->end, *source.graph, atlas);
    }
  }
  return fmt::format("{}{}{}", page_head, script_text(data), page_tail);
}

}  // namespace collsim
