#include "sim/schedule/verifier/listed.h"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace collsim {
namespace {

using Kind = Flaw::Kind;

class Walk {
 public:
  Walk(const Listing& listing, const Goal& goal, const Terms& terms)
      : listing_{listing}, buffers_{goal, terms}, writers_{listing.members} {}

  std::optional<Flaw> run() {
    try {
      listing_.for_each_step([this](std::span<const std::int32_t> step) { take(step); });
    } catch (const Flaw& flaw) {
      return blamed_on(current_, flaw);
    }
    const std::vector<Address> wrong = buffers_.wrong_outputs();
    if (wrong.empty()) return std::nullopt;
    const Address first = *std::ranges::min_element(wrong, {}, [this](const Address& address) {
      const std::optional<std::int32_t> writer = writers_[address];
      return writer ? listing_.transfers[*writer].step : std::numeric_limits<std::int32_t>::max();
    });
    const Flaw flaw = buffers_.flaw_in_output(first);
    return writers_[first] ? blamed_on(*writers_[first], flaw) : flaw;
  }

 private:
  Flaw blamed_on(std::int32_t transfer, Flaw flaw) const {
    flaw.moment = Moment{.step = listing_.transfers[transfer].step};
    flaw.transfer = transfer;
    return flaw;
  }

  void take(std::span<const std::int32_t> step) {
    in_flight_.clear();
    for (const std::int32_t index : step) {
      const Transfer& transfer = listing_.transfers[current_ = index];
      check_waits(transfer);
      listing_.for_each_slot(transfer, [&](std::int32_t source, std::int32_t /*target*/) {
        in_flight_.push_back(buffers_.read({transfer.from, transfer.source, source}));
      });
    }
    auto next = in_flight_.begin();
    for (const std::int32_t index : step) {
      const Transfer& transfer = listing_.transfers[current_ = index];
      listing_.for_each_slot(transfer, [&](std::int32_t /*source*/, std::int32_t target) {
        land(transfer, {transfer.to, transfer.target, target}, *next++);
      });
    }
  }

  void check_waits(const Transfer& transfer) const {
    for (const std::int32_t awaited : transfer.after.of(listing_.after)) {
      const std::int32_t step = listing_.transfers[awaited].step;
      if (step < transfer.step) continue;
      throw Flaw{.kind = Kind::deadlock,
                 .member = transfer.from,
                 .cause = fmt::format("it waits for a transfer of step {}, which does not come before it", step)};
    }
  }

  void land(const Transfer& transfer, const Address& address, Sum sum) {
    if (transfer.is_own_branch()) return;
    buffers_.check_writable(address);
    std::optional<std::int32_t>& writer = writers_[address];
    if (writer) {
      const Transfer& other = listing_.transfers[*writer];
      if (other.step == transfer.step && (other.action == Action::copy || transfer.action == Action::copy))
        throw buffers_.flaw_at(Kind::race, address, "is written twice in one step");
    }
    buffers_.write(address, sum, transfer.action);
    writer = current_;
  }

  const Listing& listing_;
  Buffers buffers_;
  PerSlot<std::optional<std::int32_t>> writers_;
  std::vector<Sum> in_flight_;
  std::int32_t current_ = 0;
};

}  // namespace

std::optional<Flaw> verify(const Listing& listing, const Goal& goal, const Terms& terms) {
  return Walk{listing, goal, terms}.run();
}

}  // namespace collsim
