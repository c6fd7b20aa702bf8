// One round of every step of a schedule, as a graph of members, transfers and resources.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/cost/pricer.h"
#include "sim/engine/shortcuts/colour.h"
#include "sim/schedule/schedule.h"

namespace collsim {

/// Members are numbered on through all the parts. Resources are numbered anew, leaving out those that nothing uses.
class TransferGraph {
 public:
  struct Transfer {
    Journey journey;
    std::int32_t first_end = 0;
    std::int32_t first_use = 0;
    std::int32_t itinerary = 0;
    std::int64_t slots = 0;
  };

  /// A transfer's legs, without their uses. Many transfers have the same.
  using Itinerary = std::vector<Leg>;

  /// How a transfer uses a resource.
  struct Tag {
    std::int32_t leg = 0;
    double weight = 1;
  };

  struct TaggedUse {
    std::int32_t resource = 0;
    std::int32_t tag = 0;
  };

  /// Every step must be steady, and every lane run by all members. Room is made for so many transfers and uses.
  TransferGraph(const Schedule& schedule, Pricer& pricer, std::size_t likely_transfers, std::size_t likely_uses);

  /// Parts of one kind differ only in their transfers. A kind is numbered as its first part is.
  std::int32_t kind_of(std::int32_t part) const { return kinds_[part]; }
  std::int32_t member_number(std::int32_t part, std::int32_t member) const { return first_members_[part] + member; }
  const std::vector<Colour>& member_colours() const { return member_colours_; }
  const std::vector<Bandwidth>& capacities() const { return capacities_; }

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
  const Itinerary& itinerary_of(const Transfer& transfer) const { return itineraries_[transfer.itinerary]; }
  const Tag& tag_of(TaggedUse use) const { return tags_[use.tag]; }

  std::int64_t edge_count() const { return std::ssize(transfers_) + std::ssize(ends_) + std::ssize(uses_); }
  /// As a simulation of one chunk would count them.
  std::int64_t transfers_per_chunk() const { return transfers_per_chunk_; }

 private:
  void add_send(const Schedule& schedule, Pricer& pricer, Journey journey);
  void add_transfer(Pricer& pricer, const Journey& journey, std::int64_t slots, int rounds);
  void add_use(Use use, std::int32_t leg, std::span<const Bandwidth> capacities);

  std::vector<std::int32_t> kinds_;
  std::vector<std::int32_t> first_members_;
  std::vector<Colour> member_colours_;
  std::vector<Bandwidth> capacities_;
  std::vector<Transfer> transfers_;  // One more than there are, to mark where the last one's lists end.
  std::vector<std::int32_t> ends_;
  std::vector<TaggedUse> uses_;
  std::vector<Itinerary> itineraries_;
  std::vector<Tag> tags_;
  std::int64_t transfers_per_chunk_ = 0;

  // These serve only while the graph is built.
  std::vector<std::int32_t> resource_numbers_;
  Numbering itinerary_numbers_;
  Numbering tag_numbers_;
  Itinerary itinerary_;
};

}  // namespace collsim
