#include "sim/analysis/plan/shared_arcs.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "sim/core/random.h"

namespace collsim {
namespace {

constexpr int left_out = -1;
/// Loads are alike if they round to the same multiple of this.
constexpr double load_resolution = 1e-3;

struct User {
  CallId call = 0;
  double load = 0;
};

/// The calls that use the first arc of each kind.
std::vector<std::vector<User>> users_of_distinct_arcs(std::span<const LoneCall* const> calls, std::size_t arc_count) {
  std::vector<std::uint64_t> signatures(arc_count);
  for (std::size_t call = 0; call < calls.size(); ++call) {
    for (const auto [arc, load] : calls[call]->arcs)
      signatures[arc] = mix(mix(signatures[arc], call), std::llround(load / load_resolution));
  }
  std::unordered_set<std::uint64_t> seen;
  std::vector<int> kinds(arc_count, left_out);
  for (std::size_t arc = 0; arc < arc_count; ++arc) {
    if (seen.insert(signatures[arc]).second) kinds[arc] = static_cast<int>(seen.size()) - 1;
  }
  std::vector<std::vector<User>> users(seen.size());
  for (CallId call = 0; call < std::ssize(calls); ++call) {
    for (const auto [arc, load] : calls[call]->arcs) {
      if (kinds[arc] != left_out) users[kinds[arc]].push_back({call, load});
    }
  }
  return users;
}

/// A stream runs one call at a time.
bool can_be_overloaded(std::span<const User> users, std::span<const std::set<StreamId>> streams_of_call) {
  std::map<StreamId, double> most;
  for (const User& user : users) {
    for (const StreamId stream : streams_of_call[user.call]) most[stream] = std::max(most[stream], user.load);
  }
  double total = 0;
  for (const auto& [stream, load] : most) total += load;
  return total > 1;
}

}  // namespace

SharedArcs shared_arcs(const TaskGraph& graph, std::span<const LoneCall* const> calls, std::size_t arc_count) {
  std::vector<std::set<StreamId>> streams_of_call(calls.size());
  for (TaskId task = 0; task < std::ssize(graph.tasks()); ++task) {
    if (const std::optional<CallId> call = graph.tasks()[task].call)
      streams_of_call[*call].insert(graph.stream_of(task));
  }
  SharedArcs shared{.of_call = std::vector<std::vector<Use>>(calls.size())};
  for (const std::vector<User>& users : users_of_distinct_arcs(calls, arc_count)) {
    if (!can_be_overloaded(users, streams_of_call)) continue;
    for (const User& user : users) shared.of_call[user.call].push_back({shared.count, user.load});
    ++shared.count;
  }
  return shared;
}

}  // namespace collsim
