#include "sim/formats/schedules/msccl_order.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

namespace collsim::msccl {
namespace {

using Kind = Flaw::Kind;

/// The events at the two ends of one sender, receiver and channel.
struct Connection {
  std::vector<int> sends;
  std::vector<int> receives;
};

void require_one_block(const std::vector<Event>& events, const std::vector<int>& end) {
  for (const int index : end) {
    if (events[index].block == events[end.front()].block) continue;
    throw events[index].flaw(
        Kind::race,
        fmt::format("it shares its connection with {}, and nothing says which goes first", events[end.front()].name()));
  }
}

void match(std::vector<Event>& events, const std::array<int, 3>& key, const Connection& connection) {
  const auto& [sends, receives] = connection;
  require_one_block(events, sends);
  require_one_block(events, receives);
  if (sends.size() != receives.size()) {
    const std::string counts = fmt::format("on channel {}, rank {} has {} sends to rank {}, which has {} receives",
                                           key[2], key[0], sends.size(), key[1], receives.size());
    if (sends.size() < receives.size())
      throw events[receives[sends.size()]].flaw(Kind::deadlock, "it waits for ever: " + counts);
    throw events[sends[receives.size()]].flaw(Kind::lost_contribution, "what it sends is never received: " + counts);
  }
  for (std::size_t turn = 0; turn < sends.size(); ++turn) {
    Event& send = events[sends[turn]];
    Event& receive = events[receives[turn]];
    if (send.step->count != receive.step->count) {
      throw receive.flaw(Kind::malformed, fmt::format("its cnt is {}, but it meets a send of {}: rank {}, {}",
                                                      receive.step->count, send.step->count, send.rank, send.name()));
    }
    send.receiver = receives[turn];
    receive.sender = sends[turn];
    if (turn >= connection_slots) send.room = receives[turn - connection_slots];
  }
}

}  // namespace

std::string Event::name() const { return fmt::format("block {}, step {} (line {})", block, step->number, step->line); }

FileFlaw Event::flaw(Kind kind, std::string cause) const {
  const Operand& operand = step->type->stores ? step->target : step->source;
  const std::string chunk =
      operand.offset == none ? "" : fmt::format("{}[{}]", name_of(buffer_letters, operand.buffer), operand.offset);
  return {kind, step->line, rank, block, step->number, chunk, std::move(cause)};
}

Order::Order(const Algorithm& algorithm) {
  for (int rank = 0; rank < algorithm.ranks(); ++rank) add_events(algorithm.gpus[rank], rank);
  match_messages(algorithm);
  sequence_ = run(false);
  places_.assign(events_.size(), none);
  last_search_.resize(events_.size());
  for (int place = 0; place < std::ssize(sequence_); ++place) places_[sequence_[place]] = place;
  if (sequence_.size() < events_.size()) report_circle();
}

void Order::add_events(const Gpu& gpu, int rank) {
  const int first = size();
  std::map<std::pair<int, int>, int> publishers;  // By block and step.
  for (int block = 0; block < std::ssize(gpu.blocks); ++block) {
    int previous = none;
    for (const Step& step : gpu.blocks[block].steps) {
      if (step.publishes) publishers[{block, step.number}] = size();
      const Event event{&step, rank, block, std::exchange(previous, size())};
      events_.push_back(event);
    }
  }
  for (Event& event : std::span{events_}.subspan(first)) {
    const Step& step = *event.step;
    if (step.awaited_block == none) continue;
    const auto publisher = publishers.lower_bound({step.awaited_block, step.awaited_step});
    if (publisher == publishers.end() || publisher->first.first != step.awaited_block) {
      throw event.flaw(Kind::deadlock,
                       fmt::format("it waits for ever for block {}, step {}: no step from there on has hasdep=\"1\"",
                                   step.awaited_block, step.awaited_step));
    }
    event.awaited = publisher->second;
  }
}

void Order::match_messages(const Algorithm& algorithm) {
  std::map<std::array<int, 3>, Connection> connections;
  for (int index = 0; index < size(); ++index) {
    const Event& event = events_[index];
    const Block& block = algorithm.gpus[event.rank].blocks[event.block];
    if (event.step->type->sends) connections[{event.rank, block.sends_to, block.channel}].sends.push_back(index);
    if (event.step->type->receives)
      connections[{block.receives_from, event.rank, block.channel}].receives.push_back(index);
  }
  for (const auto& [key, connection] : connections) match(events_, key, connection);
}

std::vector<int> Order::run(bool minds_room) const {
  std::vector<std::vector<int>> effects(events_.size());
  std::vector<int> unmet(events_.size());
  std::vector<int> sequence;
  for (int index = 0; index < size(); ++index) {
    const Event& event = events_[index];
    for (const int cause : {event.previous, event.awaited, event.sender, minds_room ? event.room : none}) {
      if (cause == none) continue;
      effects[cause].push_back(index);
      ++unmet[index];
    }
    if (unmet[index] == 0) sequence.push_back(index);
  }
  for (std::size_t next = 0; next < sequence.size(); ++next) {
    for (const int effect : effects[sequence[next]]) {
      if (--unmet[effect] == 0) sequence.push_back(effect);
    }
  }
  return sequence;
}

/// Most steps that never run only wait for the circle, so we follow their waits until we are on it.
void Order::report_circle() const {
  const auto holder_of = [this](int index) {
    const std::array<int, 3> causes = events_[index].causes();
    return *std::ranges::find_if(causes, [this](int cause) { return cause != none && places_[cause] == none; });
  };
  std::vector<bool> seen(events_.size());
  auto index = static_cast<int>(std::ranges::find(places_, none) - places_.begin());
  for (; !seen[index]; index = holder_of(index)) seen[index] = true;
  while (holder_of(index) == events_[index].previous) index = events_[index].previous;
  const Event& holder = events_[holder_of(index)];
  throw events_[index].flaw(Kind::deadlock, fmt::format("it waits for ever for rank {}, {}, which in turn waits for it",
                                                        holder.rank, holder.name()));
}

bool Order::precedes(int earlier, int later) const {
  const Event& goal = events_[earlier];
  ++searches_;
  for (std::vector<int> open{later}; !open.empty();) {
    const Event& event = events_[open.back()];
    open.pop_back();
    if (event.rank == goal.rank && event.block == goal.block) return true;
    for (const int cause : event.causes()) {
      if (cause == none || places_[cause] < places_[earlier]) continue;
      if (events_[cause].rank == goal.rank && events_[cause].block == goal.block) return true;
      if (std::exchange(last_search_[cause], searches_) != searches_) open.push_back(cause);
    }
  }
  return false;
}

const Event* Order::stalled_send() const {
  std::vector<bool> runs(events_.size());
  for (const int index : run(true)) runs[index] = true;
  const auto stalled = std::ranges::find_if(sequence_, [&](int index) { return !runs[index]; });
  return stalled == sequence_.end() ? nullptr : &events_[*stalled];
}

}  // namespace collsim::msccl
