// Counts the transfers of one part that have been delivered, for the sends that some step waits for.
#pragma once

#include <cstdint>
#include <vector>

#include <boost/circular_buffer.hpp>

#include "sim/schedule/schedule.h"

namespace collsim {

/// The rounds of a send, numbered on through all the chunks.
using Turn = std::int32_t;

class Inboxes {
 public:
  static constexpr std::int32_t nobody = -1;

  /// What one member has had from one send.
  struct Inbox {
    Turn complete = 0;                   ///< Every transfer of this many turns has arrived.
    std::int32_t missing = 0;            ///< Transfers of the next turn.
    std::int32_t expected = 0;           ///< How many that turn has in all.
    std::int32_t first_waiter = nobody;  ///< The head of a list that the caller keeps.
    std::int32_t early = nobody;         ///< Where transfers of later turns are counted.
  };

  /// A receiver counts its arrivals. A sender with a window counts receipts for what it sent.
  enum class Counting : std::uint8_t { arrivals, receipts };

  Inboxes(const Part& part, Counting counting);

  /// The inbox that `member` looks in when it waits for `send`.
  Inbox& of(std::int32_t send, int member) {
    const Awaited& awaited = awaited_[send];
    return inboxes_[awaited.first_inbox + awaited.stride * member];
  }

  /// Gives the inbox if this arrival completes a turn that anyone can be waiting for.
  Inbox* record(std::int32_t send, int member, Turn turn) {
    if (awaited_[send].turns == 0) return nullptr;
    Inbox& inbox = of(send, member);
    if (turn != inbox.complete) {
      record_early(inbox, turn);
      return nullptr;
    }
    if (--inbox.missing > 0) return nullptr;
    ++inbox.complete;
    open_next_turn(inbox, send, member);
    return &inbox;
  }

 private:
  struct Awaited {
    std::int32_t first_inbox = 0;  ///< As if member 0 had one.
    std::int32_t stride = 0;       ///< 0 if there is only one receiver.
    Turn turns = 0;                ///< 0 if nothing waits for the send.
    bool has_equal_turns = false;
  };

  const Expr& count_of(std::int32_t send) const;
  void open_inboxes(std::int32_t send, IndexRange members, int chunks);
  void open_next_turn(Inbox& inbox, std::int32_t send, int member);
  void record_early(Inbox& inbox, Turn turn);

  const Program* program_;
  Counting counting_;
  std::vector<Awaited> awaited_;  // For each send.
  std::vector<Inbox> inboxes_;
  std::vector<boost::circular_buffer<std::int32_t>> early_;  // Counts, from the turn after the one that is open.
};

}  // namespace collsim
