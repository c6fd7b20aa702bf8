// The order that an MSCCL file gives its steps, and no more.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/formats/schedules/msccl.h"

namespace collsim::msccl {

/// A step, and the indexes of the events that it is tied to.
struct Event {
  const Step* step = nullptr;
  int rank = 0;
  int block = 0;
  int previous = none;  ///< In its block.
  int awaited = none;   ///< The first step to publish from the one that it names on.
  int sender = none;    ///< Of what it receives.
  int receiver = none;  ///< Of what it sends.
  int room = none;      ///< The receive that frees a slot of the connection for what it sends.

  std::array<int, 3> causes() const { return {previous, awaited, sender}; }
  /// Such as "block 2, step 0 (line 14)".
  std::string name() const;
  FileFlaw flaw(Flaw::Kind kind, std::string cause) const;
};

/// The algorithm must outlive it.
class Order {
 public:
  /// Throws a FileFlaw if sends and receives don't match, or a step can never run.
  explicit Order(const Algorithm& algorithm);

  const Event& operator[](int index) const { return events_[index]; }
  int size() const { return static_cast<int>(events_.size()); }
  /// Every event after its causes, and the blocks in turns.
  const std::vector<int>& sequence() const { return sequence_; }

  /// Whether the one event always ends before the other starts. It must come earlier in the sequence.
  bool precedes(int earlier, int later) const;
  /// A send that never finds room, if connections hold only so much; or none.
  const Event* stalled_send() const;

 private:
  void add_events(const Gpu& gpu, int rank);
  void match_messages(const Algorithm& algorithm);
  /// As far as it gets.
  std::vector<int> run(bool minds_room) const;
  [[noreturn]] void report_circle() const;

  std::vector<Event> events_;
  std::vector<int> sequence_;
  std::vector<int> places_;  // Of each event, in the sequence.
  mutable std::vector<int> last_search_;
  mutable int searches_ = 0;
};

}  // namespace collsim::msccl
