// One round of every step of a schedule, as a graph of members, transfers and resources.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Things of one colour can't be told apart so far.
using Colour = std::uint64_t;

/// Members are numbered on through all the parts. Resources are numbered anew, leaving out those that nothing uses.
class TransferGraph {
 public:
  struct Transfer {
    Journey journey;
    std::int32_t first_end = 0;
    std::int32_t first_use = 0;
    std::int64_t slots = 0;
    Colour colour = 0;  ///< Of its send, size and latencies.
  };

  struct TaggedUse {
    std::int32_t resource = 0;
    std::uint32_t tag = 0;  ///< Stands for the leg and the weight.
  };

  /// Every step must be steady, and every lane run by all members.
  TransferGraph(const Schedule& schedule, Pricer& pricer);

  /// Parts of one kind differ only in their transfers. A kind is numbered as its first part is.
  std::int32_t kind_of(std::int32_t part) const { return kinds_[part]; }
  std::int32_t member_number(std::int32_t part, std::int32_t member) const { return first_members_[part] + member; }
  std::int32_t resource_number(ResourceId resource) const { return resource_numbers_[resource]; }
  const std::vector<Colour>& member_colours() const { return member_colours_; }
  const std::vector<Colour>& resource_colours() const { return resource_colours_; }

  /// In order of part, send and sender.
  std::span<const Transfer> transfers() const { return std::span{transfers_}.first(transfers_.size() - 1); }
  /// The sender, or in the switches the root.
  std::int32_t root_of(const Transfer& transfer) const {
    return member_number(transfer.journey.part, transfer.journey.sender);
  }
  /// The receiver, or in the switches the members at the ends of the branches.
  std::span<const std::int32_t> ends_of(const Transfer& transfer) const {
    return IndexRange{transfer.first_end, (&transfer + 1)->first_end}.of(ends_);
  }
  std::span<const TaggedUse> uses_of(const Transfer& transfer) const {
    return IndexRange{transfer.first_use, (&transfer + 1)->first_use}.of(uses_);
  }

  std::int64_t edge_count() const { return std::ssize(transfers_) + std::ssize(ends_) + std::ssize(uses_); }
  /// As a simulation of one chunk would count them.
  std::int64_t transfers_per_chunk() const { return transfers_per_chunk_; }

 private:
  void add_send(const Schedule& schedule, Pricer& pricer, Journey journey);
  void add_transfer(Pricer& pricer, const Journey& journey, std::int64_t slots, int rounds);

  std::vector<std::int32_t> kinds_;
  std::vector<std::int32_t> first_members_;
  std::vector<std::int32_t> resource_numbers_;
  std::vector<Colour> member_colours_;
  std::vector<Colour> resource_colours_;
  std::vector<Transfer> transfers_;  // One more than there are, to mark where the last one's lists end.
  std::vector<std::int32_t> ends_;
  std::vector<TaggedUse> uses_;
  std::int64_t transfers_per_chunk_ = 0;
};

}  // namespace collsim
