#include "sim/formats/schedules/msccl_import.h"

#include <algorithm>

#include <fmt/core.h>

#include "sim/formats/schedules/msccl_verifier.h"
#include "sim/schedule/listing.h"

namespace collsim::msccl {
namespace {

/// A transfer for each step, of no size if the step only receives or waits. The root becomes member 0.
void add_part(const Algorithm& algorithm, const Order& order, int root, StoredSchedule& stored) {
  const int ranks = algorithm.ranks();
  const auto member_of = [&](int rank) { return (rank - root + ranks) % ranks; };
  Listing listing{.members = ranks, .slots = algorithm.chunks};
  std::vector<std::int32_t> transfer_of(order.size());
  std::vector<std::int32_t> end_of(order.size());
  std::vector<int> lines;
  for (const int index : order.sequence()) {
    const Event& event = order[index];
    const StepType& type = *event.step->type;
    std::vector<std::int32_t> after;
    if (event.sender != none) after.push_back(transfer_of[event.sender]);
    if (event.awaited != none) after.push_back(end_of[event.awaited]);
    if (event.previous != none && order[event.previous].step->type->is_local()) after.push_back(end_of[event.previous]);

    const int member = member_of(event.rank);
    const auto step = static_cast<std::int32_t>(listing.transfers.size());
    const bool adds = type.sends ? order[event.receiver].step->type->reads_source : type.adds_to_target;
    transfer_of[index] = end_of[index] = listing.add({.from = member,
                                                      .to = type.sends ? member_of(order[event.receiver].rank) : member,
                                                      .step = step,
                                                      .lane = event.block,
                                                      .action = adds ? Action::reduce : Action::copy,
                                                      .size = type.sends || type.is_local() ? event.step->count : 0},
                                                     {}, after);
    // A send is over when it has left, which is when the next step of its lane starts.
    if (type.sends && event.step->publishes)
      end_of[index] = listing.add({member, member, step + 1, event.block}, std::span<const SlotRun>{});
    lines.resize(listing.transfers.size(), event.step->line);
  }
  Channel channel;
  for (int member = 0; member < ranks; ++member) channel.ranks.push_back((member + root) % ranks);
  const auto program = std::make_shared<const Program>(build(std::move(listing)));
  stored.schedule.parts.push_back({program, std::move(channel), 1_B});
  stored.lines[program] = std::move(lines);
}

/// These come after the proof, since a step that was left out by mistake shows better there.
void check_form(const Order& order, const std::string& path) {
  for (int index = 0; index < order.size(); ++index) {
    const Step& step = *order[index].step;
    const Step* before = order[index].previous == none ? nullptr : order[order[index].previous].step;
    if (const int expected = before == nullptr ? 0 : before->number + 1; step.number != expected)
      throw InputError{{path, step.line},
                       fmt::format("s is {}, but this is step {} of its block", step.number, expected)};
    const auto only_waits = [](const Step& one) { return one.type->name == "nop"; };
    if (before != nullptr && only_waits(*before) && before->awaited_block != none && !only_waits(step) &&
        step.awaited_block == none) {
      throw InputError{{path, step.line}, "a step that follows a nop must have a dependency of its own"};
    }
  }
}

std::vector<std::string> warnings_of(const Algorithm& algorithm, const Order& order) {
  std::vector<std::string> warnings;
  if (const std::string broken = broken_limit(algorithm, microsoft_limits); !broken.empty())
    warnings.push_back("MSCCL's runtime would not load it: " + broken);
  if (const Event* stalled = order.stalled_send()) {
    warnings.push_back(
        fmt::format("it can hang on real GPUs, as a connection holds at most {} messages: rank {}, {} finds no room",
                    connection_slots, stalled->rank, stalled->name()));
  }
  return warnings;
}

std::optional<Bytes> as_size(std::optional<std::int64_t> bytes) {
  return bytes ? std::optional{Bytes{static_cast<double>(*bytes)}} : std::nullopt;
}

}  // namespace

StoredSchedule import_xml(const std::string& text, const std::string& path, std::optional<Collective> collective) {
  StoredSchedule stored;
  try {
    Algorithm algorithm = parse_xml(text, path);
    if (!algorithm.collective) algorithm.collective = collective;
    stored = {.name = algorithm.name,
              .collective = algorithm.collective.value_or(Collective::all_reduce),
              .least_size = as_size(algorithm.min_bytes),
              .most_size = as_size(algorithm.max_bytes),
              .ranks = algorithm.ranks(),
              .protocol = algorithm.protocol};
    const Order order{algorithm};
    const Purpose purpose = verify(algorithm, order, path);
    check_form(order, path);
    stored.collective = purpose.collective;
    add_part(algorithm, order, purpose.root, stored);
    stored.warnings = warnings_of(algorithm, order);
  } catch (const FileFlaw& flaw) {
    stored.flaw = flaw;
  }
  return stored;
}

}  // namespace collsim::msccl
