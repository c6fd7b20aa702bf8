#include "sim/schedule/verifier/memory.h"

#include <algorithm>

#include <fmt/core.h>

namespace collsim {

using Kind = Flaw::Kind;

void Memory::check_order(const Visit& earlier, const Address& address, const Access& access) const {
  if (access.knowledge[earlier.runner] >= earlier.tick) return;
  throw buffers_.flaw_at(
      Kind::race, address,
      fmt::format("is also used by step {}, and nothing says which goes first", earlier.moment.step));
}

Sum Memory::read(const Address& address, const Access& access) try {
  const Sum contents = buffers_.read(address);
  Cell& cell = cells_[address];
  if (cell.write) check_order(*cell.write, address, access);
  std::erase_if(cell.reads, [&](const Visit& visit) { return visit.runner == access.runner; });
  cell.reads.push_back({access.runner, access.knowledge[access.runner], access.moment});
  return contents;
} catch (Flaw& flaw) {
  flaw.moment = access.moment;
  throw;
}

void Memory::write(const Address& address, Sum contents, Action action, const Access& access) try {
  buffers_.check_writable(address);
  Cell& cell = cells_[address];
  if (cell.write) {
    check_order(*cell.write, address, access);
    if (cell.write->moment == access.moment && (action == Action::copy || cell.last_action == Action::copy))
      throw buffers_.flaw_at(Kind::race, address, "is written twice in one step");
  }
  for (const Visit& visit : cell.reads) {
    check_order(visit, address, access);
    if (access.moment < visit.moment && !first_early_read_) {
      first_early_read_ =
          buffers_.flaw_at(Kind::unready_read, address,
                           fmt::format("is read before the data of step {} has arrived", access.moment.step));
      first_early_read_->moment = visit.moment;
    }
  }
  buffers_.write(address, contents, action);
  cell.write = {access.runner, access.knowledge[access.runner], access.moment};
  cell.last_action = action;
  cell.reads.clear();
} catch (Flaw& flaw) {
  flaw.moment = access.moment;
  throw;
}

void Memory::check_outputs() {
  const std::vector<Address> wrong = buffers_.wrong_outputs();
  if (wrong.empty()) return;
  if (first_early_read_) throw Flaw{*first_early_read_};
  // A slot that was never written goes wrong only at the end.
  const Address first = *std::ranges::min_element(wrong, [this](const Address& a, const Address& b) {
    const std::optional<Visit> of_a = cells_[a].write;
    const std::optional<Visit> of_b = cells_[b].write;
    return of_a && (!of_b || of_a->moment < of_b->moment);
  });
  Flaw flaw = buffers_.flaw_in_output(first);
  if (const std::optional<Visit>& write = cells_[first].write) flaw.moment = write->moment;
  throw Flaw{flaw};
}

}  // namespace collsim
