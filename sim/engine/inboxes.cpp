#include "sim/engine/inboxes.h"

namespace collsim {

Inboxes::Inboxes(const Part& part, Counting counting)
    : program_{part.program.get()}, counting_{counting}, awaited_(program_->sends.size()) {
  if (counting == Counting::receipts) {
    for (const Program::Lane& lane : program_->lanes) {
      for (const Program::Step& step : lane.steps.of(program_->steps)) {
        for (std::int32_t send = step.sends.first; send < step.sends.end; ++send)
          open_inboxes(send, lane.members, part.chunks);
      }
    }
    return;
  }
  for (const Program::Wait& wait : program_->waits) {
    if (awaited_[wait.send].turns == 0) open_inboxes(wait.send, program_->sends[wait.send].receivers, part.chunks);
  }
}

const Expr& Inboxes::count_of(std::int32_t send) const {
  const Program::Send& operation = program_->sends[send];
  return counting_ == Counting::arrivals ? operation.from.count : operation.to.count;
}

void Inboxes::open_inboxes(std::int32_t send, IndexRange members, int chunks) {
  const std::int32_t stride = members.size() > 1 ? 1 : 0;
  awaited_[send] = {.first_inbox = static_cast<std::int32_t>(inboxes_.size()) - stride * members.first,
                    .stride = stride,
                    .turns = chunks * program_->steps[program_->sends[send].step].rounds,
                    .has_equal_turns = !count_of(send).uses(Symbol::round)};
  for (int member = members.first; member < members.end; ++member) {
    open_next_turn(inboxes_.emplace_back(), send, member);
  }
}

void Inboxes::open_next_turn(Inbox& inbox, std::int32_t send, int member) {
  const Awaited& awaited = awaited_[send];
  for (; inbox.complete < awaited.turns; ++inbox.complete) {
    if (inbox.complete == 0 || !awaited.has_equal_turns) {
      const std::int32_t round_now = inbox.complete % program_->steps[program_->sends[send].step].rounds;
      inbox.expected = static_cast<std::int32_t>(count_of(send).evaluate({.self = member, .round = round_now}));
    }
    inbox.missing = inbox.expected;
    if (inbox.early != nobody && !early_[inbox.early].empty()) {
      inbox.missing -= early_[inbox.early].front();
      early_[inbox.early].pop_front();
    }
    if (inbox.missing > 0) return;
  }
}

void Inboxes::record_early(Inbox& inbox, Turn turn) {
  if (inbox.early == nobody) {
    inbox.early = static_cast<std::int32_t>(early_.size());
    early_.emplace_back();
  }
  boost::circular_buffer<std::int32_t>& counts = early_[inbox.early];
  const auto lead = static_cast<std::size_t>(turn - inbox.complete);
  if (lead > counts.capacity()) counts.set_capacity(2 * lead);
  while (counts.size() < lead) counts.push_back(0);
  ++counts[lead - 1];
}

}  // namespace collsim
