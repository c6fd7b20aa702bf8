#include "sim/formats/traces/kineto.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "sim/core/error.h"
#include "sim/formats/traces/profile.h"

namespace collsim::traces {
namespace {

using Kind = Operation::Kind;
using Launches = std::unordered_map<std::int64_t, double>;

/// A kernel that starts within this many microseconds of another's end may have been held up by it.
constexpr double prompt_start = 50;
/// How many kernels back a dependency is looked for. The host runs ahead of the GPU by fewer launches than this.
constexpr int deepest_search = 4096;

Duration from_micros(double micros) { return Duration{micros / 1e6}; }
bool is_communication(const ProfileEvent& event) { return event.operation.kind != Kind::computation; }

/// A kernel that does not say what it moves takes that from the CPU's event that launched it.
void describe_kernels(Profile& profile, const Launches& launches) {
  std::unordered_map<std::int64_t, const ProfileEvent*> records;
  for (const ProfileEvent& record : profile.records) {
    if (record.external_id != 0) records[record.external_id] = &record;
  }
  std::map<double, const ProfileEvent*> by_start;
  for (const ProfileEvent& record : profile.records) by_start[record.start] = &record;
  const auto call_at = [&](double time) -> const ProfileEvent* {
    const auto next = by_start.upper_bound(time);
    return next != by_start.begin() && std::prev(next)->second->end >= time ? std::prev(next)->second : nullptr;
  };
  // A record says more than the annotation inside it.
  for (const ProfileEvent& annotation : profile.annotations) {
    if (call_at(annotation.start) == nullptr) by_start[annotation.start] = &annotation;
  }

  int ungrouped = 0;
  for (ProfileEvent& kernel : profile.on_gpu) {
    if (kernel.operation.kind != Kind::unsized) continue;
    const ProfileEvent* call = records.contains(kernel.external_id) ? records.at(kernel.external_id) : nullptr;
    if (call == nullptr && launches.contains(kernel.correlation)) call = call_at(launches.at(kernel.correlation));
    if (call == nullptr) continue;
    const std::optional<std::int32_t> stream = kernel.operation.stream;
    kernel.operation = call->operation;
    kernel.operation.stream = stream;
    if (kernel.operation.group == 0) ++ungrouped;
  }
  if (ungrouped > 0)
    profile.trace.notes.push_back(
        fmt::format("collectives that name no group are taken to span all ranks: {}", ungrouped));
}

/// Where no kernel communicates, as with Gloo or a profile of the CPU alone, the CPU's events stand in.
void add_calls_on_cpu(Profile& profile) {
  if (std::ranges::any_of(profile.on_gpu, is_communication)) return;
  if (profile.trace.job_ranks == 1 && !profile.on_gpu.empty()) return;
  const std::vector<ProfileEvent>& calls = profile.records.empty() ? profile.annotations : profile.records;
  if (!calls.empty()) profile.trace.notes.emplace_back("no kernel communicates, so the calls on the CPU are replayed");
  for (const ProfileEvent& call : calls) profile.on_gpu.emplace_back(call).operation.stream = -1;
}

/// The correlations of the first launch after each wait.
std::unordered_set<std::int64_t> launches_after_waits(const Profile& profile) {
  std::vector<std::int64_t> launched;
  for (const ProfileEvent& event : profile.on_gpu) launched.push_back(event.correlation);
  std::ranges::sort(launched);
  std::unordered_set<std::int64_t> waiting;
  for (const std::int64_t wait : profile.waits) {
    if (const auto next = std::ranges::upper_bound(launched, wait); next != launched.end()) waiting.insert(*next);
  }
  return waiting;
}

/// Turns events, which are in order of their starts, into operations that wait for each other.
class Linker {
 public:
  Linker(Profile& profile, const Launches& launches)
      : events_{profile.on_gpu},
        trace_{profile.trace},
        launches_{launches},
        after_waits_{launches_after_waits(profile)},
        by_end_(events_.size()) {
    std::iota(by_end_.begin(), by_end_.end(), 0);
    std::ranges::stable_sort(by_end_, {}, [&](std::size_t index) { return events_[index].end; });
  }

  void link() {
    for (const ProfileEvent& event : events_) {
      // Only those that have been added can be waited for.
      while (ended_ < by_end_.size() && by_end_[ended_] < places_.size() && events_[by_end_[ended_]].end <= event.start)
        note_end(by_end_[ended_++]);
      add(event);
    }
  }

 private:
  void note_end(std::size_t index) {
    (is_communication(events_[index]) ? ended_calls_ : ended_computations_).push_back(index);
  }

  void add(const ProfileEvent& event) {
    const ProfileEvent*& previous = last_on_[*event.operation.stream];
    double free_at = previous != nullptr ? previous->end : events_.front().start;
    std::vector<std::int32_t> after;
    for (const std::vector<std::size_t>* ended : {&ended_computations_, &ended_calls_}) {
      const std::optional<std::size_t> other = last_issued_before(event, *ended);
      if (!other || !waits_for(event, events_[*other], previous)) continue;
      after.push_back(places_[*other]);
      free_at = std::max(free_at, events_[*other].end);
    }
    if (event.start > free_at) {
      trace_.add({.kind = Kind::host, .stream = event.operation.stream, .duration = from_micros(event.start - free_at)},
                 after);
      after.clear();
    }
    Operation operation = event.operation;
    // A kernel may start while the one before it on its stream winds down.
    operation.duration = from_micros(std::max(event.end - std::max(event.start, free_at), 0.0));
    places_.push_back(trace_.add(operation, after));
    previous = &event;
  }

  /// Of those that have ended, the last that was launched before `event`, unless the order of its stream covers that.
  std::optional<std::size_t> last_issued_before(const ProfileEvent& event, std::span<const std::size_t> ended) const {
    ended = ended.last(std::min<std::size_t>(ended.size(), deepest_search));
    const auto found = std::find_if(ended.rbegin(), ended.rend(), [&](std::size_t index) {
      return event.correlation == 0 || events_[index].correlation <= event.correlation;
    });
    if (found == ended.rend() || events_[*found].operation.stream == event.operation.stream) return std::nullopt;
    return *found;
  }

  /// `other` is on another stream, and had ended. `previous` is the one before `event` on its own, if any.
  bool waits_for(const ProfileEvent& event, const ProfileEvent& other, const ProfileEvent* previous) const {
    if (previous == nullptr || after_waits_.contains(event.correlation)) return true;
    if (is_communication(event) && !is_communication(other)) return true;
    if (other.end <= previous->end) return false;
    if (previous->start <= other.start) return true;
    const auto launch = launches_.find(event.correlation);
    return event.start - other.end <= prompt_start && (launch == launches_.end() || launch->second < other.end);
  }

  const std::vector<ProfileEvent>& events_;
  RankTrace& trace_;
  const Launches& launches_;
  std::unordered_set<std::int64_t> after_waits_;
  std::vector<std::size_t> by_end_;
  std::size_t ended_ = 0;
  std::vector<std::size_t> ended_computations_;
  std::vector<std::size_t> ended_calls_;
  std::vector<std::int32_t> places_;  ///< Of each event's operation.
  std::map<std::int32_t, const ProfileEvent*> last_on_;
};

}  // namespace

RankTrace read_kineto(const std::string& path) {
  Profile profile = read_profile(path);
  const Launches launches{profile.launches.begin(), profile.launches.end()};
  describe_kernels(profile, launches);
  add_calls_on_cpu(profile);
  if (profile.on_gpu.empty())
    throw InputError{{path}, "the trace has no kernel and no collective; record it with ProfilerActivity.CUDA"};

  std::ranges::stable_sort(profile.on_gpu, {}, [](const ProfileEvent& event) {
    return std::pair{event.start, event.end};
  });
  Linker{profile, launches}.link();
  profile.trace.recorded =
      from_micros(std::ranges::max(profile.on_gpu, {}, &ProfileEvent::end).end - profile.on_gpu.front().start);
  return std::move(profile.trace);
}

}  // namespace collsim::traces
