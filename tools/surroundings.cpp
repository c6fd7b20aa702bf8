#include "tools/surroundings.h"

#include <set>
#include <string>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/analysis/background.h"
#include "sim/analysis/placement.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/rank_list.h"
#include "sim/formats/traffic_csv.h"
#include "sim/schedule/collective_spelling.h"

namespace collsim {
namespace {

constexpr int most_trials = 100'000;

constexpr Option background_option{"background", "FILE", "a traffic CSV that repeats throughout; repeatable", 0, true};
constexpr Option job_option{"job", "RANKS=COLLECTIVE:SIZE",
                            "another job that repeats throughout, such as 64-127=all-to-all:64M; repeatable", 0, true};
constexpr Option jitter_option{"jitter", "MEAN", "delay each send at random by this much on average: 2us, or 5%", 0,
                               true};

struct JobSpec {
  std::vector<Rank> ranks;
  std::vector<std::string> fields;  ///< The collective, the size, and perhaps an algorithm.
};

JobSpec parse_job(const Value& value, const Topology& topology) {
  const std::size_t equals = value.text.rfind('=');
  JobSpec job;
  if (equals != std::string::npos) boost::split(job.fields, value.text.substr(equals + 1), boost::is_any_of(":"));
  if (job.fields.size() != 2 && job.fields.size() != 3) {
    throw InputError{value.where,
                     fmt::format("'{}' is not RANKS=COLLECTIVE:SIZE; write it like 8-15=all-to-all:64M, or "
                                 "with an algorithm, like 8-15=all-reduce:1G:ring",
                                 value.text)};
  }
  job.ranks = parse_rank_list(value.text.substr(0, equals), topology, value.where);
  return job;
}

std::shared_ptr<const Schedule> read_job(const Value& value, const Topology& topology, const LibraryOptions& library) {
  const auto [ranks, fields] = parse_job(value, topology);
  RunRequest request{.collective = collective_named(fields[0], value.where),
                     .sizes = {parse_size(fields[1], value.where)},
                     .library = library,
                     .options = {.is_quiet = true}};
  if (fields.size() > 2) request.algorithm = fields[2];
  try {
    request.participants = place(topology, {.ranks = ranks});
    return background_job(topology, request);
  } catch (const InputError& error) {
    throw InputError{value.where, fmt::format("in '{}': {}", value.text, error.what())};
  }
}

Jitter read_jitter(const Arguments& arguments) {
  Jitter jitter;
  std::set<bool> kinds;
  for (const Value& value : arguments.all(jitter_option)) {
    const std::string text = boost::trim_copy(value.text);
    const bool is_share = text.ends_with('%');
    if (!kinds.insert(is_share).second) throw InputError{value.where, "it takes at most one time and one percentage"};
    if (is_share) {
      jitter.slowdown =
          parse_positive(boost::trim_copy(text.substr(0, text.size() - 1)), "the percentage", value.where) / 100;
    } else {
      jitter.delay = parse_time(text, value.where);
    }
  }
  return jitter;
}

}  // namespace

OptionGroup surroundings_options() {
  return {"Congestion and noise", {background_option, job_option, jitter_option, trials_option}};
}

Traffic read_traffic(const Arguments& arguments, const std::string& name, const Topology& topology) {
  const std::string* text = arguments.caller.held->text(name);
  return text != nullptr ? parse_traffic(*text, name, topology) : load_traffic(name, topology);
}

Surroundings read_surroundings(const Arguments& arguments, const Topology& topology, const LibraryOptions& library) {
  Surroundings surroundings{.jitter = read_jitter(arguments)};
  for (const Value& value : arguments.all(background_option))
    surroundings.background.push_back(background_traffic(read_traffic(arguments, value.text, topology)));
  for (const Value& value : arguments.all(job_option))
    surroundings.background.push_back(read_job(value, topology, library));
  if (const std::optional<Value> value = arguments.one(trials_option))
    surroundings.trials = static_cast<int>(parse_integer(value->text, 1, most_trials, "the count", value->where));
  if (surroundings.trials > 1 && surroundings.jitter.is_none() && topology.routing != Routing::ecmp)
    spdlog::warn("the trials will all be the same, as there is no --jitter and the routing is not ecmp");
  return surroundings;
}

std::vector<Rank> ranks_left_by_jobs(const Arguments& arguments, const Topology& topology) {
  if (!arguments.has(job_option)) return {};
  std::vector<bool> is_taken(topology.rank_count);
  for (const Value& value : arguments.all(job_option)) {
    for (const Rank rank : parse_job(value, topology).ranks) is_taken[rank] = true;
  }
  std::vector<Rank> left;
  for (Rank rank = 0; rank < topology.rank_count; ++rank) {
    if (!is_taken[rank]) left.push_back(rank);
  }
  if (left.empty()) throw InputError{{"--job"}, "the other jobs take every rank; name those to share with --ranks"};
  return left;
}

}  // namespace collsim
